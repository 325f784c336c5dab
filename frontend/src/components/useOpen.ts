import { useNavigate } from "react-router";

/** A mutation's `onSuccess` that opens the page of what it made. */
export function useOpen(folder: string) {
  const navigate = useNavigate();
  return ({ id }: { id: string }) => {
    void navigate(`${folder}/${id}`);
    window.scrollTo(0, 0);
  };
}
