"""The two Polyvore data sets, as they are downloaded: items, outfits and official questions."""

import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sartor.catalog.record import Listing
from sartor.catalog.sources.entry import NOT_CLOTHING, Embedded, Entry, Origin, PassedOver, Source
from sartor.catalog.sources.labels import is_outfit_material, read_label
from sartor.catalog.sources.question_types import Compatibility, FillInTheBlank, Questions
from sartor.catalog.sources.table import read_json, read_lines
from sartor.errors import SartorError, require_extra
from sartor.garments import find_garment
from sartor.outfit import Part

SPLITS = ("train", "valid", "test")
_VARIANTS = ("disjoint", "nondisjoint")
_NOT_WORN = PassedOver(NOT_CLOTHING)
_ANY_GARMENT = ("Clothing", "Activewear", "Suits", "Fashion")
_METADATA = "polyvore_item_metadata.json"
_SEMANTIC_PARTS = {
    "all-body": Part.FULL,
    "tops": Part.UPPER,
    "bottoms": Part.LOWER,
    "outerwear": Part.OUTER,
    "shoes": Part.FEET,
    **dict.fromkeys(
        ("bags", "accessories", "hats", "scarves", "sunglasses", "jewellery"), Part.ACCESSORY
    ),
}


def find_polyvore(folder: Path) -> "Polyvore | None":
    """The data set in a folder: Maryland's, or Polyvore Outfits or one of its variants."""
    if _by_split(folder, "_no_dup.json"):
        return Maryland(folder)
    if variants := tuple(folder / name for name in _VARIANTS if _by_split(folder / name)):
        return PolyvoreOutfits(folder, variants)
    if folder.resolve().name in _VARIANTS and _by_split(folder):
        return PolyvoreOutfits(folder.resolve().parent, (folder,))
    return None


@dataclass(frozen=True)
class Polyvore(ABC):
    """What the two share. Their questions name an item by a token, `<set_id>_<index>`."""

    root: Path

    def source(self) -> Source:
        # A data set is often indexed one variant or one split at a time.
        return Source(self.root, self._entries(), is_complete=False)

    def outfits(self) -> Iterator[tuple[str, tuple[str, ...], str]]:
        """Each outfit's name, item ids and official split."""
        for split, path in self._set_files().items():
            for set_id, items in _read_sets(path):
                with _expecting(path):
                    ids = [self._item_id(set_id, item) for item in items]
                yield set_id, tuple(dict.fromkeys(ids)), split

    def questions(self, split: str) -> Questions:
        """The split's official questions. A token that its outfits lack stays as it is."""
        compatibility, blanks = self._question_files(split)
        ids = {}
        if path := self._set_files().get(split):
            with _expecting(path):
                ids = {
                    f"{set_id}_{item['index']}": self._item_id(set_id, item)
                    for set_id, items in _read_sets(path)
                    for item in items
                }
        return Questions(
            tuple(_read_compatibility(compatibility, ids)) if compatibility else (),
            tuple(self._read_blanks(blanks, ids)) if blanks else (),
        )

    def _read_blanks(self, path: Path, ids: dict[str, str]) -> Iterator[FillInTheBlank]:
        with _expecting(path):
            for question in read_json(path):
                given, choices = question["question"], question["answers"]
                yield FillInTheBlank(
                    tuple(ids.get(token, token) for token in given),
                    tuple(ids.get(token, token) for token in choices),
                    self._answer(question),
                )

    @abstractmethod
    def _set_files(self) -> dict[str, Path]:
        """The file of outfits for each split that has one."""

    @abstractmethod
    def _question_files(self, split: str) -> tuple[Path | None, Path | None]:
        """The compatibility and the fill-in-the-blank questions."""

    @abstractmethod
    def _item_id(self, set_id: str, item: dict[str, Any]) -> str: ...

    @abstractmethod
    def _answer(self, question: dict[str, Any]) -> int: ...

    @abstractmethod
    def _entries(self) -> Iterator[Entry | PassedOver]: ...


@dataclass(frozen=True)
class Maryland(Polyvore):
    """Han et al. 2017. An item's id is its token."""

    def _set_files(self) -> dict[str, Path]:
        return _by_split(self.root, "_no_dup.json")

    def _question_files(self, split: str) -> tuple[Path | None, Path | None]:
        if split != "test":
            return None, None
        # The data set's README and its files spell these differently.
        return (
            _first(self.root, "fashion?compatibility?prediction.txt"),
            _first(self.root, "fill_in_*blank_test.json"),
        )

    def _item_id(self, set_id: str, item: dict[str, Any]) -> str:
        return f"{set_id}_{item['index']}"

    def _answer(self, question: dict[str, Any]) -> int:
        return 0

    def _entries(self) -> Iterator[Entry | PassedOver]:
        lines = (line.strip().partition(" ") for line in read_lines(self.root / "category_id.txt"))
        categories = {number: name for number, _, name in lines}
        images = _require_images(self.root)
        for path in self._set_files().values():
            for set_id, items in _read_sets(path):
                with _expecting(path):
                    for item in items:
                        id = self._item_id(set_id, item)
                        photo = f"{images}/{set_id}/{item['index']}.jpg"
                        listing = _maryland_listing(categories.get(str(item["categoryid"])), item)
                        yield Entry(id, (id,), (photo,), listing, id) if listing else _NOT_WORN


@dataclass(frozen=True)
class PolyvoreOutfits(Polyvore):
    """Vasileva et al. 2018. Items come from every variant, outfits from the first."""

    variants: tuple[Path, ...]

    def _set_files(self) -> dict[str, Path]:
        if len(self.variants) > 1:
            warnings.warn(
                f"Using the disjoint variant. For the other, name {self.variants[1]}.", stacklevel=1
            )
        return _by_split(self.variants[0])

    def _question_files(self, split: str) -> tuple[Path | None, Path | None]:
        folder = self.variants[0]
        names = f"compatibility_{split}.txt", f"fill_in_blank_{split}.json"
        return _first(folder, names[0]), _first(folder, names[1])

    def _item_id(self, set_id: str, item: dict[str, Any]) -> str:
        return str(item["item_id"])

    def _answer(self, question: dict[str, Any]) -> int:
        """The choice from the question's own outfit; of several, the one from the blank."""
        set_id = question["question"][0].partition("_")[0]
        choices: list[str] = question["answers"]
        if (blank := f"{set_id}_{question.get('blank_position')}") in choices:
            return choices.index(blank)
        return [token.partition("_")[0] for token in choices].index(set_id)

    def _entries(self) -> Iterator[Entry | PassedOver]:
        path = self.root / _METADATA
        if not path.is_file():
            raise SartorError(f"{self.root} lacks {_METADATA}, which gives each item's part.")
        metadata, listings = read_json(path), {}
        for id in self._worn_ids():
            with _expecting(path):
                listing = _outfits_listing(metadata[id]) if id in metadata else None
            if listing:
                listings[id] = listing
            else:
                yield _NOT_WORN if id in metadata else PassedOver("without metadata")
        del metadata
        for id, photo in self._photos(listings):
            yield Entry(id, (id,), (photo,), listings[id], id)

    def _worn_ids(self) -> dict[str, None]:
        ids: dict[str, None] = {}
        for variant in self.variants:
            for path in _by_split(variant).values():
                with _expecting(path):
                    ids |= {str(i["item_id"]): None for _, items in _read_sets(path) for i in items}
        return ids

    def _photos(self, listings: dict[str, Listing]) -> Iterator[tuple[str, Origin]]:
        """Each item's photo, from the Parquet files if there is no folder of images."""
        wanted = dict.fromkeys(listings)
        packs = [
            path
            for variant in self.variants
            for path in sorted((self.root / "data" / variant.resolve().name).glob("*.parquet"))
        ]
        if packs and not (self.root / "images").is_dir():
            for id, content in (pair for path in packs for pair in _read_parquet(path)):
                if id in wanted:
                    del wanted[id]
                    yield id, Embedded(f"the photo of {id}", content)
        else:
            _require_images(self.root)
        root = self.root.resolve()
        yield from ((id, f"{root}/images/{id}.jpg") for id in wanted)


def _maryland_listing(category: str | None, item: dict[str, Any]) -> Listing | None:
    if category is None or not is_outfit_material(category):
        return None
    title = item.get("name") or None
    label, named = category.removeprefix("Men's "), find_garment(title)
    part, garment = read_label(label)
    if label in _ANY_GARMENT and named and is_outfit_material(title or ""):
        part = named.part
    if part is None:
        return None
    if garment is None and named and named.part is part:
        garment = named
    # Negatives are drawn within a kind, so a bag is replaced by a bag.
    kind = garment.worn_singly if garment and part is Part.ACCESSORY else None
    attributes = {"kind": kind or part.value, "polyvore_category": category}
    return Listing(part, garment.name if garment else None, title, attributes=attributes)


def _outfits_listing(fields: dict[str, Any]) -> Listing | None:
    kind = str(fields.get("semantic_category")).strip().lower()
    if (part := _SEMANTIC_PARTS.get(kind)) is None:
        return None
    title = fields.get("title") or fields.get("url_name") or None
    garments = (find_garment(title), read_label(kind)[1])
    category = next((each.name for each in garments if each and each.part is part), None)
    return Listing(part, category, title, attributes={"kind": kind})


def _read_sets(path: Path) -> list[tuple[str, list[dict[str, Any]]]]:
    with _expecting(path):
        return [(str(outfit["set_id"]), outfit["items"]) for outfit in read_json(path)]


def _read_compatibility(path: Path, ids: dict[str, str]) -> Iterator[Compatibility]:
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            label, *tokens = line.split()
            if label not in ("0", "1"):
                raise SartorError(
                    f"{path}, line {number}: a line starts with 1 or 0, not {label!r}."
                )
            yield Compatibility(tuple(ids.get(token, token) for token in tokens), label == "1")


def _read_parquet(path: Path) -> Iterator[tuple[str, bytes]]:
    """Ids and photos. A photo is a column of bytes, or the hub's struct of `bytes` and `path`."""
    require_extra("train", "pyarrow", purpose="Reading photos from Parquet files")
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    with _expecting(path), ParquetFile(path, pre_buffer=False) as file:
        schema = file.schema_arrow
        id = next((name for name in ("item_id", "id") if name in schema.names), None)
        kinds = (pa.types.is_binary, pa.types.is_large_binary, pa.types.is_struct)
        photo = next((f.name for f in schema if any(is_kind(f.type) for is_kind in kinds)), None)
        if id is None or photo is None:
            raise SartorError(
                f"{path} has the columns {', '.join(schema.names)}, but needs `item_id` and a "
                f"column of photo bytes. Put the photos in images/<item_id>.jpg instead."
            )
        for batch in file.iter_batches(256, columns=[id, photo], use_threads=False):
            for row in batch.to_pylist():
                content = row[photo]["bytes"] if isinstance(row[photo], dict) else row[photo]
                yield str(row[id]), content or b""


@contextmanager
def _expecting(path: Path) -> Iterator[None]:
    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise SartorError(
            f"{path} is not laid out as in the Polyvore download ({error!r}). Download it again."
        ) from error


def _by_split(folder: Path, ending: str = ".json") -> dict[str, Path]:
    paths = {split: folder / f"{split}{ending}" for split in SPLITS}
    return {split: path for split, path in paths.items() if path.is_file()}


def _first(folder: Path, pattern: str) -> Path | None:
    return min(folder.glob(pattern), default=None)


def _require_images(root: Path) -> Path:
    if not (root / "images").is_dir():
        raise SartorError(f"{root} has no folder `images`. Unpack the data set's photos there.")
    return root.resolve() / "images"
