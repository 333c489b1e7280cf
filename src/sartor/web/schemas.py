"""The JSON of the HTTP API, as types for its OpenAPI description.

Answers are the values' own `to_dict()`, as on the command line. Every model forbids other
fields, so the tests notice when the two drift apart.
"""

from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import to_json

from sartor.catalog.database import MAX_CATALOG_ITEMS
from sartor.outfit import MAX_ITEMS, MIN_ITEMS, Feature, Flag, Part
from sartor.styling.options import COST, COUNT, VARIETY, Action

MOST_OUTFITS = 1000
MOST_RESULTS = 100

Id = Annotated[str, Field(min_length=1, max_length=1000, description="An id in the catalogue.")]
Words = Annotated[str, Field(max_length=200)]
StatedPart = Annotated[Part, BeforeValidator(lambda text: str(text).strip().lower())]
SomeIds = Annotated[list[Id], Field(max_length=MAX_ITEMS)]
OutfitIds = Annotated[list[Id], Field(min_length=MIN_ITEMS, max_length=MAX_ITEMS)]


def json_response(value: Any, status: int = 200) -> Response:
    """Write a value out as it is, without FastAPI's second pass over every field."""
    return Response(to_json(value), status, media_type="application/json")


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class OutfitRequest(Schema):
    items: OutfitIds


class GradeRequest(Schema):
    outfits: Annotated[list[OutfitIds], Field(max_length=MOST_OUTFITS)]


class SearchRequest(Schema):
    n: Annotated[int, Field(ge=1, le=MOST_RESULTS)] = COUNT
    where: Annotated[dict[Words, Words | list[Words]], Field(max_length=20)] = {}
    """Offer only items whose columns have these values, such as `{"gender": "female"}`."""
    dress_over_trousers: bool = False


class FixRequest(SearchRequest):
    items: OutfitIds
    pin: SomeIds = []
    """Items that must stay as they are."""
    actions: list[Action] = []
    """The kinds of change to consider; all of them if empty."""


class CompleteRequest(SearchRequest):
    items: Annotated[SomeIds, Field(min_length=1)]
    part: StatedPart | None = None
    """What to add; otherwise whatever the outfit lacks."""


class SuggestRequest(SearchRequest):
    include: SomeIds = []
    exclude: list[Id] = []
    variety: Annotated[float, Field(ge=0, le=100)] = VARIETY
    """0 gives the plain best; at 1, items and their look-alikes seldom come twice."""
    cost: Annotated[float, Field(ge=0, le=100)] = COST
    """What an outfit pays, in logits, for each optional item."""


class Filters(BaseModel):
    """Which items to show."""

    part: StatedPart | None = None
    color: Words | None = Field(None, description="The name of the main colour.")
    search: Words | None = Field(None, description="Words that all describe the item.")


class ItemQuery(Filters):
    offset: Annotated[int, Field(ge=0, le=MAX_CATALOG_ITEMS)] = 0
    limit: Annotated[int, Field(ge=1, le=1000)] = 100


class Correction(Schema):
    """What to change of an item. A field that is left out stays as it is."""

    part: StatedPart | None = None
    color: Words | None = None
    """The main colour, as a name or as #rrggbb."""
    category: Words | None = None
    title: Words | None = None
    available: bool | None = None
    whole_frame: bool | None = None
    """Use the whole photo in place of its cut-out."""


class Swatch(Schema):
    hex: str
    name: str
    share: float


class Item(Schema):
    id: str
    part: Part
    colors: list[Swatch]
    category: str | None
    traits: list[str]
    confidence: float | None
    """How sure the recognised part is; null when the part was stated."""
    flags: list[Flag]
    photo: str
    """The hash of the photo's content."""
    title: str | None
    available: bool
    group: str | None
    link: str | None
    price: str | None
    image: str | None
    attributes: dict[str, str]


class Influence(Schema):
    colors: float
    shape: float


class WornItem(Item):
    influence: Influence | None


class Pair(Influence):
    items: tuple[int, int]
    """Positions in the outfit."""


class Reason(Schema):
    item: int
    """A position in the outfit."""
    feature: Feature


class Explanation(Schema):
    score: float
    """From 0 to 100: 100 times the sigmoid of the logit."""
    logit: float
    base: float | None
    """With every influence, it adds up to the logit."""
    percentile: float | None
    """Among random outfits of the same parts."""
    items: list[WornItem]
    pairs: list[Pair] | None
    weakest: Reason | None
    strongest: Reason | None
    summary: str
    warnings: list[str]


class Fix(Schema):
    action: Action
    item: str
    position: int
    replacement: str | None
    color: str | None
    hex: str | None
    change: str
    reason: str
    before: Explanation
    after: Explanation


class SavedOutfit(Schema):
    name: str
    items: list[str]


class Health(Schema):
    status: Literal["ok"]


class Error(Schema):
    code: str
    message: str


class Failure(Schema):
    error: Error
