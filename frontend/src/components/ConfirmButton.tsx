import { Button, type ButtonProps, Group, Modal, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { ReactNode } from "react";

interface Props extends ButtonProps {
  title: string;
  message: ReactNode;
  onConfirm: () => void;
}

export function ConfirmButton({ title, message, onConfirm, ...button }: Props) {
  const [opened, { open, close }] = useDisclosure();
  const confirm = () => {
    close();
    onConfirm();
  };
  return (
    <>
      <Button variant={button.color ? "light" : "default"} {...button} onClick={open} />
      <Modal opened={opened} onClose={close} title={title}>
        <Text component="div" size="sm">
          {message}
        </Text>
        <Group justify="flex-end" mt="lg">
          <Button variant="default" onClick={close} data-autofocus>
            Go back
          </Button>
          <Button color={button.color} onClick={confirm}>
            {button.children}
          </Button>
        </Group>
      </Modal>
    </>
  );
}
