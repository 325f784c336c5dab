"""Ed25519 signatures. A key is known by its fingerprint, the SHA-256 of its public half."""

import hashlib
from typing import Annotated, Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import Field

from voicecase.engine.settings import Frozen


class Seal(Frozen):
    """In hexadecimal."""

    algorithm: Literal["Ed25519"] = "Ed25519"
    public_key: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
    signature: Annotated[str, Field(pattern="^[0-9a-f]{128}$")]

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(bytes.fromhex(self.public_key)).hexdigest()

    def is_of(self, content: bytes) -> bool:
        try:
            key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(self.public_key))
            key.verify(bytes.fromhex(self.signature), content)
        except (InvalidSignature, ValueError):
            return False
        return True


def new_key() -> bytes:
    """The private half."""
    return Ed25519PrivateKey.generate().private_bytes_raw()


def sealed(content: bytes, key: bytes) -> Seal:
    private = Ed25519PrivateKey.from_private_bytes(key)
    public = private.public_key().public_bytes_raw()
    return Seal(public_key=public.hex(), signature=private.sign(content).hex())


def fingerprint_of(key: bytes) -> str:
    return sealed(b"", key).fingerprint
