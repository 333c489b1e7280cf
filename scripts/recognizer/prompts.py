"""What SigLIP's text tower is asked, ahead of time, so that users never run it."""

# ruff: noqa: SIM905 (as lists, these words would take a line each)

from collections.abc import Sequence
from functools import cache

import numpy as np

from sartor.features import Floats
from sartor.garments import GARMENTS
from sartor.vision.recipes import SIGLIP

LOGIT_SCALE = 117.0
"""What SigLIP multiplies a cosine by."""
TEMPLATES = ("grey {}, product photo on a white background.", "a photo of {}.")
# Where a category's name alone is ambiguous.
WORDING = {
    "top": "women's top",
    "shirt": "button-up shirt",
    "waistcoat": "sleeveless waistcoat",
    "cape": "poncho cape",
    "shoes": "flat shoes",
    "heels": "high heel shoes",
    "trainers": "sneakers",
    "bag": "handbag",
    "clutch": "clutch bag",
    "hat": "brimmed hat",
    "cap": "baseball cap",
    "glasses": "reading glasses",
    "tie": "necktie",
    "watch": "wrist watch",
    "jewellery": "brooch",
    "hair accessory": "hair clip or headband",
}
TRAITS = (
    "striped, checked, floral, polka-dot, animal-print, graphic-print, patterned, plain, "
    "knitted, ribbed, denim, leather, suede, lace, quilted, sequinned, satin, furry, woven straw, "
    "linen, tweed, crochet, sheer, pleated, ruffled, tailored, oversized, fitted, cropped, "
    "wide-leg, sleeveless, long-sleeved, hooded, belted, high-heeled, "
    "casual, formal, sporty, elegant, bohemian, summer, winter"
).split(", ")
TRAIT_NOUNS = ("top", "dress", "trousers", "jacket", "bag")
PEOPLE = (
    "a woman wearing a top and trousers",
    "a man wearing a shirt and trousers",
    "a woman wearing a jacket and a skirt",
    "a fashion model standing in a full outfit",
    "a person's face and shoulders",
    "a person taking a mirror selfie",
    "a group of people",
)
OTHER_THINGS = (
    "a dog, a cat, a bird, a horse, a wild animal, a tree, a flower, a potted plant, a landscape, "
    "a waterfall, a beach, the night sky, a building, a street, a room, a car, a motorcycle, "
    "an aircraft, a chair, a table, a sofa, an empty bed, a lamp, a wooden floor, a brick wall, "
    "stones, grass, a plate of food, fruit, a cup of coffee, a bottle, lipstick and make-up, "
    "perfume, a phone, a laptop, a camera, a book, a page of text, a screenshot, a chart, a logo, "
    "a cartoon, a toy, a painting, coins, a clock, a tool, a microscope image, random noise, "
    "a geometric shape"
).split(", ")


def category_vectors() -> Floats:
    """(C, D) one for each of `GARMENTS`."""
    return subject_vectors([WORDING.get(garment.name, garment.name) for garment in GARMENTS])


def subject_vectors(subjects: Sequence[str]) -> Floats:
    """(N, D) each subject's mean over the templates."""
    return _unit(sum(encode([form.format(name) for name in subjects]) for form in TEMPLATES))


def trait_vectors() -> Floats:
    """(T, D) how far naming each trait moves a prompt, averaged over kinds of garment."""
    bare = encode([f"a photo of {noun}." for noun in TRAIT_NOUNS])
    moves = [
        encode([f"a photo of {trait} {noun}." for noun in TRAIT_NOUNS]) - bare for trait in TRAITS
    ]
    return _unit(np.mean(moves, axis=1))


def encode(prompts: Sequence[str]) -> Floats:
    """(N, D) of unit length."""
    import torch

    tokenizer, tower = _text_tower()
    tokens = tokenizer(list(prompts), padding="max_length", max_length=64, return_tensors="pt")
    with torch.inference_mode():
        return _unit(tower(tokens["input_ids"]).pooler_output.float().numpy())


@cache
def _text_tower() -> tuple:
    from transformers import AutoTokenizer, SiglipTextModel

    tower = SiglipTextModel.from_pretrained(SIGLIP, dtype="bfloat16")
    return AutoTokenizer.from_pretrained(SIGLIP), tower


def _unit(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
