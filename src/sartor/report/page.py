"""An explanation as HTML, and the templates that reports and the web page share."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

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
    return environment().get_template(template).render(values)


@cache
def environment() -> Environment:
    templates = Environment(
        loader=PackageLoader("sartor.report"),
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
    """A picture as a small WebP, trimmed to what is not transparent."""
    small = picture.crop(picture.getbbox() if picture.has_transparency_data else None)
    small.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
    buffer = BytesIO()
    small.save(buffer, "WEBP", quality=85, method=2)
    return buffer.getvalue()


def data_uri(content: bytes, media_type: str = "image/webp") -> str:
    return f"data:{media_type};base64,{b64encode(content).decode('ascii')}"


def _render_explanation(
    template: str, explanation: Explanation, pictures: "Sequence[Image | None] | None"
) -> str:
    pictures = pictures or [None] * len(explanation.items)
    urls = [picture and data_uri(thumbnail(picture)) for picture in pictures]
    return render(template, explanation=explanation, pictures=urls)


def _signed(value: float) -> str:
    return reading.signed(value).replace("-", "\N{MINUS SIGN}")
