"""What image formats differ in: headers, bit depth, transparency, orientation and color space."""

import io
import struct
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageFile, JpegImagePlugin

from sartor.vision.color_space import from_linear, to_linear

FORMAT_NAMES = "JPEG, PNG, HEIC, AVIF, WebP, GIF, TIFF or BMP"
SUFFIXES = frozenset(
    [
        ".jpg",
        ".jpeg",
        ".jpe",
        ".jfif",
        ".mpo",
        ".png",
        ".heic",
        ".heif",
        ".hif",
        ".avif",
        ".webp",
        ".gif",
        ".tif",
        ".tiff",
        ".bmp",
    ]
)
HEADER_BYTES = 16
DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    RuntimeError,
    IndexError,
    TypeError,
    struct.error,
    Image.DecompressionBombError,
)
"""What Pillow's readers and libheif raise on bad data."""

# Only these readers see a user's bytes; Pillow has dozens more, one of which runs Ghostscript.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "HEIF")
_LARGE_PIXELS = 30_000_000
_STRIP_PIXELS = 4_000_000
_ONE_LARGE_IMAGE = threading.Lock()

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# HEIF can name Display P3 by a code (ITU-T H.273) instead of carrying its profile.
_P3_PRIMARIES = 12
_P3_TO_SRGB = np.array([[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0982]])


def has_photo_header(header: bytes) -> bool:
    """Whether a file's first `HEADER_BYTES` are surely those of a format that is read."""
    # Text can start as a BMP does, and cameras' raw files start as TIFFs do.
    return bool(set(_formats_claiming(header)) - {"BMP", "TIFF"})


def open_image(data: bytes) -> ImageFile.ImageFile | None:
    """The image with only its header read, or None when the format is none of ours.

    `Image.open` would apply Pillow's own size limit, which is lower than Sartor's.
    """
    formats = _formats_claiming(data[:HEADER_BYTES])
    for name in formats:
        try:
            with _room_for(sys.maxsize if name == "TIFF" else 0):
                return Image.OPEN[name][0](io.BytesIO(data), "")
        except SyntaxError:
            # AVIF and HEIF share some headers, and each reader declines the other's files.
            if name == formats[-1]:
                raise
    return None


def is_bare_jpeg(image: Image.Image, data: bytes) -> bool:
    """Whether a file holds RGB pixels and nothing else: no profile, turn, place or preview."""
    return (
        isinstance(image, JpegImagePlugin.JpegImageFile)
        and image.mode == "RGB"
        and all(marker == "APP0" for marker, _ in image.applist)
        and data.find(b"\xff\xd9") == len(data) - 2
    )


def fitted(size: tuple[int, int], long_side: int) -> tuple[int, int]:
    """A size scaled down, if need be, to `long_side`."""
    scale = min(1, long_side / max(size))
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


def decode(image: Image.Image, long_side: int) -> Image.Image:
    """A new upright sRGB image of at most `long_side`: RGBA if anything is transparent, or RGB."""
    with _room_for(image.width * image.height):
        image.load()
        small = _shrunk(image, long_side)
    alpha = small.getchannel("A") if small.mode in ("RGBA", "LA") else None
    srgb = _to_srgb(small if alpha is None else small.convert(small.mode[:-1]), image.info)
    if alpha is not None and alpha.getextrema()[0] != 255:
        srgb.putalpha(alpha)
    turn = _TURNS.get(_orientation(image))
    return srgb if turn is None else srgb.transpose(turn)


def _formats_claiming(header: bytes) -> list[str]:
    _prepare_readers()
    accepts = ((name, Image.OPEN[name][1]) for name in _FORMATS)
    return [name for name, accept in accepts if accept and accept(header) is True]


@cache
def _prepare_readers() -> None:
    import pillow_heif
    from PIL import AvifImagePlugin, TiffImagePlugin, WebPImagePlugin  # noqa: F401

    Image.preinit()
    pillow_heif.register_heif_opener()
    # Malformed EXIF over sound pixels is nothing that a user needs to act on.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Jpeg)ImagePlugin")


@contextmanager
def _room_for(pixels: int) -> Iterator[None]:
    """Lets one large image decode at a time, so that memory does not multiply with threads."""
    if pixels < _LARGE_PIXELS:
        yield
        return
    with _ONE_LARGE_IMAGE:
        limit = Image.MAX_IMAGE_PIXELS
        # The TIFF reader applies Pillow's limit itself, to the header and again as it decodes.
        Image.MAX_IMAGE_PIXELS = limit and max(limit, pixels)
        try:
            yield
        finally:
            Image.MAX_IMAGE_PIXELS = limit


def _shrunk(image: Image.Image, long_side: int) -> Image.Image:
    size = fitted(image.size, long_side)
    factor = max(image.size) // (2 * long_side)
    if factor < 2:
        return _eight_bit(image).resize(size, Image.Resampling.HAMMING)
    # Strip by strip, so that no second full-size copy is made.
    rows = factor * max(1, _STRIP_PIXELS // (image.width * factor))
    boxes = (
        (0, top, image.width, min(top + rows, image.height)) for top in range(0, image.height, rows)
    )
    strips = [_eight_bit(image.crop(box)).reduce(factor) for box in boxes]
    joined = Image.new(strips[0].mode, (strips[0].width, sum(strip.height for strip in strips)))
    for index, strip in enumerate(strips):
        joined.paste(strip, (0, index * rows // factor))
    return joined.resize(size, Image.Resampling.HAMMING)


def _eight_bit(image: Image.Image) -> Image.Image:
    """The image in mode L, LA, RGB, RGBA or CMYK."""
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips deep grey to white instead of scaling it.
        deep = np.asarray(image)
        grey = Image.fromarray(
            np.rint(deep * (255 if image.mode == "F" else 1 / 257)).clip(0, 255).astype(np.uint8)
        )
        if "transparency" in image.info:
            grey.putalpha(Image.fromarray(deep != image.info["transparency"]))
        return grey
    mode = "L" if image.mode in ("1", "L", "LA") else "CMYK" if image.mode == "CMYK" else "RGB"
    mode += "A" if image.has_transparency_data else ""
    return image if image.mode == mode else image.convert(mode)


def _to_srgb(image: Image.Image, info: dict[str | tuple[int, int], object]) -> Image.Image:
    profile, coded = info.get("icc_profile"), info.get("nclx_profile")
    if isinstance(profile, bytes) and (transform := _transform(profile, image.mode)):
        return transform.apply(image)
    rgb = image.convert("RGB")
    if isinstance(coded, dict) and coded.get("color_primaries") == _P3_PRIMARIES:
        light = to_linear(np.asarray(rgb) / 255) @ _P3_TO_SRGB.T
        return Image.fromarray(np.rint(255 * from_linear(light.clip(0, 1))).astype(np.uint8))
    return rgb


@lru_cache(maxsize=8)
def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for a profile that is broken or is for other channels, which viewers ignore too."""
    try:
        return ImageCms.buildTransform(
            io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB"
        )
    except ImageCms.PyCMSError:
        return None


def _orientation(image: Image.Image) -> int:
    """The turn still to be made. The HEIF and TIFF readers make theirs, and reset the tag."""
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except DAMAGE:
        return 1
