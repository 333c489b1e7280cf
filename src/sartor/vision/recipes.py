"""The ways in which a photo becomes a shape vector."""

from sartor.features import Recipe

SIGLIP = "google/siglip-base-patch16-224"
RESNET_18 = "timm/resnet18.a1_in1k"
RESNET_50 = "microsoft/resnet-50"

DEFAULT_RECIPE = Recipe("grey", SIGLIP, 128)
"""One pass gives the shape vector, the part, the category and the traits."""


def edges_recipe(backbone: str = RESNET_18) -> Recipe:
    """The paper's shape and texture: an ImageNet network's view of the edge image."""
    return Recipe("edges", backbone, 224)


def photo_recipe(backbone: str = RESNET_18) -> Recipe:
    """The black-box baseline's feature: an ImageNet network's view of the raw photo."""
    return Recipe("photo", backbone, 224)
