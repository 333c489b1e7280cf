"""What the shop formats share: the sizes of one product and color become one item."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from sartor.catalog.record import Listing
from sartor.catalog.sources.entry import NOT_CLOTHING, Entry, PassedOver, is_url
from sartor.catalog.sources.labels import folded
from sartor.catalog.sources.taxonomy import classify


@dataclass(frozen=True)
class Variant:
    """One size of a product in one color."""

    place: str
    sku: str | None
    size: str | None
    available: bool
    attributes: Mapping[str, str | None]


@dataclass(frozen=True)
class Product:
    """What a product's variants have in common."""

    name: str
    title: str | None
    standard_category: str | None
    own_category: str | None

    def entry(
        self, color: str | None, variants: Sequence[Variant], images: Iterable[str | None]
    ) -> Entry | PassedOver:
        """The item for one colorway. Its id does not depend on which sizes are listed."""
        kind = classify(self.standard_category, self.own_category, self.title)
        if kind is None:
            return PassedOver(NOT_CLOTHING)
        part, garment = kind
        in_stock = [variant for variant in variants if variant.available]
        attributes = {
            **(in_stock or variants)[0].attributes,
            "sizes": _joined(variant.size for variant in in_stock),
            "skus": _joined(variant.sku for variant in variants),
        }
        listing = Listing(
            part=part,
            category=garment.name if garment else None,
            title=self.title,
            available=bool(in_stock),
            group=self.name,
            attributes={name: value for name, value in attributes.items() if value},
        )
        shade = colorway(color)
        id = f"{self.name}-{shade}" if shade else self.name
        # A feed may come from anyone, so it cannot name files on this machine.
        urls = (f"https:{image}" if image[:2] == "//" else image for image in filter(None, images))
        photos = tuple(dict.fromkeys(filter(is_url, urls)))
        return Entry(f"{self.name}\t{shade}", (id,), photos, listing, variants[0].place)


def colorway(color: str | None) -> str:
    """A color's name as it stands in an id: `Navy / White` is `navy-white`."""
    return "-".join(re.findall(r"\w+", folded(color)))


def _joined(values: Iterable[str | None]) -> str:
    return ", ".join(dict.fromkeys(filter(None, values)))
