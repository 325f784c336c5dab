"""An uploaded logo or picture, made into a plain PNG that any page or PDF/A can hold."""

import io
from typing import IO

from voicecase.engine.errors import Refusal

MAX_BYTES = 20 * 2**20
MAX_PIXELS = 40_000_000
LOGO_SIZE, PICTURE_SIZE = (1200, 400), (2000, 2000)


def plain_png(file: IO[bytes], most: tuple[int, int]) -> tuple[bytes, tuple[int, int]]:
    """At most that wide and high. Gives its size too."""
    from PIL import Image, ImageOps

    content = file.read(MAX_BYTES + 1)
    too_large = Refusal("A picture may have up to 20 MB and 40 megapixels. Save a smaller copy.")
    if len(content) > MAX_BYTES:
        raise too_large
    try:
        with Image.open(io.BytesIO(content), formats=("PNG", "JPEG", "GIF", "WEBP")) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            picture = ImageOps.exif_transpose(image)
            if picture.mode.startswith("I"):  # 16-bit grey, which converting would clip to white
                picture = picture.point(lambda level: level / 257)
            picture = picture.convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal("The file cannot be read as a picture. Save it as PNG or JPEG.") from error
    picture.thumbnail(most)
    picture.info.clear()
    output = io.BytesIO()
    picture.save(output, "PNG")
    return output.getvalue(), picture.size
