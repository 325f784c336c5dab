"""An uploaded logo, made into a small plain PNG that any page or PDF/A can hold."""

import io
from typing import IO

from voicecase.engine.errors import Refusal

MAX_BYTES = 20 * 2**20
MAX_PIXELS = 40_000_000
STORED_SIZE = (1200, 400)


def logo_png(file: IO[bytes]) -> bytes:
    from PIL import Image, ImageOps

    content = file.read(MAX_BYTES + 1)
    too_large = Refusal("A logo may have up to 20 MB and 40 megapixels. Save a smaller copy.")
    if len(content) > MAX_BYTES:
        raise too_large
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP")) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            picture = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal("The logo cannot be read as a picture. Save it as PNG or JPEG.") from error
    picture.thumbnail(STORED_SIZE)
    picture.info.clear()
    output = io.BytesIO()
    picture.save(output, "PNG")
    return output.getvalue()
