"""The one loader: whatever a user brings becomes small, upright sRGB pixels."""

import hashlib
import io
import os
import stat
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sartor.errors import PhotoError
from sartor.vision import decoding

MAX_PIXELS = 250_000_000
MAX_BYTES = 200_000_000
LONG_SIDE = 480
"""Just under an eighth of a 12-megapixel photo, the scale at which JPEG decodes fastest."""

_BLANK_RANGE = 3


@dataclass(frozen=True, slots=True, eq=False)
class Photo:
    """A photo, ready to be looked at."""

    pixels: NDArray[np.uint8]
    """(H, W, 3) upright sRGB, at most `LONG_SIDE` long, and white where it is transparent."""
    alpha: NDArray[np.uint8] | None
    """(H, W), or None when nothing is transparent."""
    digest: str
    name: str
    """What messages call it."""
    jpeg: bytes | None = field(default=None, repr=False)
    """A file without metadata that decodes to exactly `pixels`, if loading gave one."""


PhotoSource = str | os.PathLike[str] | bytes | Image.Image | NDArray[Any] | Photo


def load_photo(source: PhotoSource, *, name: str | None = None) -> Photo:
    """Read a path, a file's bytes, a Pillow image or an RGB(A) array, or raise `PhotoError`."""
    if isinstance(source, Photo):
        return replace(source, name=name or source.name)
    if isinstance(source, str | os.PathLike):
        name = name or os.fspath(source)
        source = read_photo_file(Path(source), name=name)
    name = name or "the photo"
    if isinstance(source, np.ndarray):
        source = _array_image(source, name)
    try:
        if isinstance(source, Image.Image):
            return _from_image(source, name)
        if isinstance(source, bytes):
            return _from_bytes(source, name)
    except decoding.DAMAGE as error:
        raise PhotoError(
            f"Cannot read {name}: it is damaged or cut short. Save or copy it again."
        ) from error
    raise PhotoError(
        f"A photo is a path, bytes, a Pillow image or an array, not {type(source).__name__}."
    )


def read_photo_file(path: Path, *, name: str | None = None) -> bytes:
    """A photo's bytes. What is no file, or is past the limit, is refused unread."""
    name = name or str(path)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise PhotoError(f"Cannot read {name}: it is not a file. Give the path of one photo.")
        _check_bytes(status.st_size, name)
        return path.read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise PhotoError(f"Cannot read {name}: {cause.lower()}. Check the path.") from error


def is_photo_file(path: Path) -> bool:
    """Whether a file in a folder is meant as a photo, by its suffix or else by its content."""
    if path.name.startswith(".") or not path.is_file():
        return False
    if path.suffix.lower() in decoding.SUFFIXES:
        return True
    try:
        with path.open("rb") as file:
            return decoding.has_photo_header(file.read(decoding.HEADER_BYTES))
    except OSError:
        return False


def digest(data: bytes) -> str:
    """The 32 hex characters by which a photo's content is known."""
    return hashlib.sha256(data).hexdigest()[:32]


def reduced_copy(photo: Photo) -> bytes:
    """A JPEG or PNG without metadata that loads to the same pixels and alpha as `photo`."""
    if photo.jpeg is not None:
        return photo.jpeg
    planes = photo.pixels if photo.alpha is None else np.dstack([photo.pixels, photo.alpha])
    return _encoded(Image.fromarray(planes), "PNG", compress_level=1)


def _from_bytes(data: bytes, name: str) -> Photo:
    if not data:
        raise PhotoError(f"Cannot read {name}: the file is empty. Save or copy it again.")
    _check_bytes(len(data), name)
    image = decoding.open_image(data)
    if image is None:
        raise PhotoError(f"Cannot read {name}: it is not a photo. Use {decoding.FORMAT_NAMES}.")
    with image:
        _check_size(image.size, name)
        if max(image.size) <= LONG_SIDE and decoding.is_bare_jpeg(image, data):
            return _photo(image, digest(data), name, jpeg=data)
        shrunk = max(image.size) > LONG_SIDE
        image.draft(None, decoding.fitted(image.size, LONG_SIDE))
        return _reduced(image, digest(data), name, shrunk=shrunk)


def _from_image(image: Image.Image, name: str) -> Photo:
    _check_size(image.size, name)
    shrunk = max(image.size) > LONG_SIDE
    photo = _reduced(image, "", name, shrunk=shrunk)
    return replace(photo, digest=digest(reduced_copy(photo)))


def _reduced(image: Image.Image, content: str, name: str, *, shrunk: bool) -> Photo:
    small = decoding.decode(image, LONG_SIDE)
    if not shrunk or small.mode == "RGBA":
        return _photo(small, content, name)
    # A lossless copy would be ten times the size. Working from the JPEG's own pixels instead
    # lets features rebuilt from a catalogue's copy equal those of the original.
    jpeg = _encoded(small, "JPEG", quality=93, subsampling=0)
    return _photo(Image.open(io.BytesIO(jpeg)), content, name, jpeg=jpeg)


def _photo(image: Image.Image, content: str, name: str, *, jpeg: bytes | None = None) -> Photo:
    planes = np.asarray(image)
    pixels, alpha = planes[..., :3].copy(), None
    if image.mode == "RGBA":
        alpha = planes[..., 3].copy()
        pixels[~opaque(alpha)] = 255
    flat = all(np.ptp(pixels[..., channel]) <= _BLANK_RANGE for channel in range(3))
    if flat and (alpha is None or np.ptp(alpha) <= _BLANK_RANGE):
        raise PhotoError(f"Cannot use {name}: the picture is blank. Give a photo of one item.")
    return Photo(pixels, alpha, content, name, jpeg)


def opaque(alpha: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """Where alpha (H, W) is more than half its greatest, which leaves a soft shadow out."""
    return alpha > int(alpha.max()) // 2


def _array_image(array: NDArray[Any], name: str) -> Image.Image:
    planes = array[..., 0] if array.ndim == 3 and array.shape[2] == 1 else array
    if planes.ndim < 2 or planes.shape[2:] not in ((), (3,), (4,)) or not planes.size:
        raise PhotoError(
            f"Cannot read {name}: its array has shape {array.shape}. "
            "Give (height, width), (height, width, 3) or (height, width, 4)."
        )
    _check_size((planes.shape[1], planes.shape[0]), name)
    if planes.dtype == np.uint16:
        planes = (planes >> 8).astype(np.uint8)
    elif planes.dtype.kind == "f" and planes.min() >= 0 and planes.max() <= 1:
        planes = np.rint(planes * 255).astype(np.uint8)
    elif planes.dtype != np.uint8:
        raise PhotoError(
            f"Cannot read {name}: its array holds {array.dtype} of no known scale. "
            "Give uint8, uint16, or floats from 0 to 1."
        )
    return Image.fromarray(planes)


def _check_bytes(count: int, name: str) -> None:
    if count > MAX_BYTES:
        raise PhotoError(
            f"Cannot read {name}: it is {count / 1e6:.1f} MB, and the limit is "
            f"{MAX_BYTES // 10**6} MB. Save a smaller copy."
        )


def _check_size(size: tuple[int, int], name: str) -> None:
    width, height = size
    if width * height > MAX_PIXELS:
        raise PhotoError(
            f"Cannot read {name}: it is {width} by {height} pixels, and the limit is "
            f"{MAX_PIXELS // 10**6} megapixels. Save a smaller copy."
        )


def _encoded(image: Image.Image, kind: str, **options: int) -> bytes:
    file = io.BytesIO()
    # Pillow would carry a source's comment and profile over into the copy.
    image.info = {}
    image.save(file, kind, **options)
    return file.getvalue()
