"""Everything that a catalogue knows of one item, and the `Item` that follows from it.

Three parties have a say: the photo (`Seen`), the source (`Listing`) and the user (`Corrections`).
Each is kept apart and the later wins, so that any of them can change without losing the others.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sartor.features import Floats, Recipe
from sartor.garments import find_garment
from sartor.outfit import Flag, Item, Part, Swatch

if TYPE_CHECKING:
    from sartor.vision.photo import Photo
    from sartor.vision.sight import Sight


@dataclass(frozen=True)
class Listing:
    """What a source says of an item."""

    part: Part | None = None
    category: str | None = None
    title: str | None = None
    available: bool = True
    group: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Corrections:
    """What the user says of an item. None leaves a matter to the source or the photo."""

    part: Part | None = None
    category: str | None = None
    title: str | None = None
    available: bool | None = None
    color: str | None = None
    whole_frame: bool = False


@dataclass(frozen=True)
class Look:
    """A photo, by content, and the region of it that counts. Features are cached by look."""

    photo: str
    whole_frame: bool = False
    crop_to: Part | None = None

    @property
    def key(self) -> str:
        return f"{self.photo}:{'whole' if self.whole_frame else ''}:{self.crop_to or ''}"

    @property
    def region(self) -> dict[str, Any]:
        """The options by which vision finds the item in the photo."""
        return {"whole_frame": self.whole_frame, "crop_to": self.crop_to}

    @classmethod
    def parse(cls, key: str) -> Self:
        photo, whole_frame, crop_to = key.split(":")
        return cls(photo, bool(whole_frame), Part(crop_to) if crop_to else None)

    def see(self, photo: "Photo", recipe: Recipe, *, recognize: bool, device: str) -> "Sight":
        """Run vision on this look, given its photo or the catalogue's copy of it."""
        from sartor.vision.sight import see

        return see(photo, recipe, recognize=recognize, device=device, **self.region)


@dataclass(frozen=True)
class Seen:
    """What vision found in a look, less the shape vector, as plain values."""

    look: str
    palette: list[list[float]]
    flags: list[str]
    recognition: dict[str, Any] | None

    @classmethod
    def of(cls, look: Look, sight: "Sight") -> Self:
        recognition = None if sight.recognition is None else sight.recognition.to_dict()
        return cls(look.key, sight.palette.tolist(), list(sight.flags), recognition)

    def to_sight(self) -> "Sight":
        from sartor.vision.recognition import Recognition
        from sartor.vision.sight import Sight

        return Sight(
            photo=Look.parse(self.look).photo,
            palette=np.array(self.palette, np.float32),
            shape=np.empty(0, np.float32),
            flags=tuple(map(Flag, self.flags)),
            recognition=Recognition.from_dict(self.recognition) if self.recognition else None,
        )


@dataclass(frozen=True)
class Record:
    """One item's row in the catalogue."""

    id: str
    listing: Listing
    seen: Seen
    corrections: Corrections = Corrections()
    source: int | None = None
    key: str | None = None
    """The item's name within its source."""
    stamp: str = ""
    """Changes when the source's photos do, and is known without reading them."""
    image: str | None = None
    """The URL of the photo that was chosen."""
    crop_to: str | None = None
    """Set if that photo shows a person: the part that it was first cropped to."""
    listed: bool = True
    """False once the item has left its source."""

    @property
    def look(self) -> Look:
        return Look.parse(self.seen.look)

    @property
    def stated_part(self) -> Part | None:
        return self.corrections.part or self.listing.part

    @property
    def wanted_look(self) -> Look:
        """The look that the listing and corrections call for, which `look` may lag behind."""
        if self.corrections.whole_frame:
            return Look(self.look.photo, whole_frame=True)
        crop_to = Part(self.stated_part or self.crop_to) if self.crop_to else None
        return Look(self.look.photo, crop_to=crop_to)

    @property
    def is_described(self) -> bool:
        """Whether the item's part is known without another look at its photo."""
        recognition = self.seen.recognition or {}
        return self.stated_part is not None or bool(recognition.get("is_garment"))

    def relisted(self, listing: Listing) -> Self:
        """The record once its source lists it anew."""
        corrections = self.corrections
        if corrections.available and listing.available:
            # The source now agrees. Kept, the correction would hide the next sell-out.
            corrections = replace(corrections, available=None)
        return replace(self, listing=listing, corrections=corrections, listed=True)

    def departed(self) -> Self:
        """The record once its source lists it no more, which outdates "available"."""
        record = self.corrected(available=None) if self.corrections.available else self
        return replace(record, listed=False)

    def moved_to(self, part: Part) -> Self:
        """The record with its part corrected, less an earlier category that no longer fits."""
        category = self.corrections.category if part == self.stated_part else None
        return self.corrected(part=part, category=category)

    def corrected(self, **changes: Any) -> Self:
        corrections = replace(self.corrections, **changes)
        if corrections.available and self.listed and self.listing.available:
            corrections = replace(corrections, available=None)
        return replace(self, corrections=corrections)

    def corrected_palette(self) -> Floats | None:
        """The (3, 4) palette, if the user has changed its main color."""
        if self.corrections.color is None:
            return None
        from sartor.vision.color_names import parse_color, recolor

        return recolor(np.array(self.seen.palette, np.float32), parse_color(self.corrections.color))

    def to_item(self) -> Item:
        from sartor.vision.sight import make_item

        listing, corrections = self.listing, self.corrections
        sight = self.seen.to_sight()
        if (palette := self.corrected_palette()) is not None:
            sight = replace(sight, palette=palette)
        in_stock = self.listed and listing.available
        return replace(
            make_item(sight, id=self.id, part=self.stated_part, category=self._category()),
            title=(listing.title if corrections.title is None else corrections.title) or None,
            available=in_stock if corrections.available is None else corrections.available,
            group=listing.group,
            attributes={**listing.attributes, **({"image": self.image} if self.image else {})},
        )

    def _category(self) -> str | None:
        """The stated category, unless the user has since moved the item to another part."""
        if self.corrections.category:
            return self.corrections.category
        garment = find_garment(self.listing.category)
        listed_part = self.listing.part or (garment and garment.part)
        return self.listing.category if self.corrections.part in (None, listed_part) else None

    def to_json(self) -> str:
        return json.dumps(self, default=vars, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        for name, kind in (("listing", Listing), ("corrections", Corrections)):
            part = fields[name]["part"]
            fields[name] = kind(**fields[name] | {"part": part and Part(part)})
        return cls(**fields | {"seen": Seen(**fields["seen"])})


def pack_item(item: Item) -> str:
    """An item as compact JSON."""
    colors = [(swatch.hex, swatch.name, swatch.share) for swatch in item.colors]
    seen = (item.photo, item.category, item.traits, item.confidence, item.flags)
    listed = (item.title, item.available, item.group, item.attributes)
    return json.dumps((item.id, item.part, colors, *seen, *listed), separators=(",", ":"))


def unpack_item(text: str) -> Item:
    id, part, colors, photo, category, traits, confidence, flags, *listed = json.loads(text)
    swatches = tuple(Swatch(*color) for color in colors)
    seen = (photo, category, tuple(traits), confidence, tuple(map(Flag, flags)))
    return Item(id, Part(part), swatches, *seen, *listed)
