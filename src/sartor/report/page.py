"""An explanation as HTML, and the templates that reports and the web page share."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING, Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from sartor.graders.reasons import describe
from sartor.outfit import Explanation
from sartor.report import flatlay, reading

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_SIDE = 480


def explanation_fragment(
    explanation: Explanation, pictures: "Sequence[Image | None] | None" = None
) -> str:
    """An explanation to set in another page, such as a notebook, which it does not restyle.

    `pictures` holds each item's RGBA cut-out. An item without one is drawn as its palette.
    """
    return _render_explanation("fragment.html", explanation, pictures)


def explanation_page(
    explanation: Explanation, pictures: "Sequence[Image | None] | None" = None
) -> str:
    """An explanation as a whole page that needs no other file."""
    return _render_explanation("explanation.html", explanation, pictures)


def render(template: str, **values: Any) -> str:
    """Fill a template of `report/templates`. Values are escaped."""
    return _environment().get_template(template).render(values)


def new_environment(*packages: str) -> Environment:
    """The templates in these packages' `templates` folders, with what an explanation needs."""
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(reading=reading, flatlay=flatlay, zip=zip)
    templates.filters.update(name=describe, signed=_signed, data_uri=data_uri)
    return templates


def thumbnail(picture: "Image") -> bytes:
    """A picture as a small WebP. A cut-out's stepped rim is softened, inwards only."""
    from PIL import ImageChops, ImageFilter

    small = picture.copy()
    small.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    if small.mode == "RGBA":
        alpha = small.getchannel("A")
        softened = alpha.filter(ImageFilter.GaussianBlur(1)).point(lambda level: 2 * level - 255)
        small.putalpha(ImageChops.darker(alpha, softened))
    buffer = BytesIO()
    small.save(buffer, "WEBP", quality=85, method=2)
    return buffer.getvalue()


def data_uri(content: bytes, media_type: str = "image/webp") -> str:
    return f"data:{media_type};base64,{b64encode(content).decode('ascii')}"


@cache
def _environment() -> Environment:
    return new_environment("sartor.report")


def _render_explanation(
    template: str, explanation: Explanation, pictures: "Sequence[Image | None] | None"
) -> str:
    pictures = pictures or [None] * len(explanation.items)
    urls = [picture and data_uri(thumbnail(picture)) for picture in pictures]
    return render(template, explanation=explanation, pictures=urls)


def _signed(value: float) -> str:
    return reading.signed(value).replace("-", "\N{MINUS SIGN}")
