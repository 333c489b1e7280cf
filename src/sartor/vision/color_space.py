"""sRGB, CIELAB under D65, and the CIEDE2000 distance. Colors lie along the last axis."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Colors = NDArray[np.float64]

_TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
_TO_RELATIVE_XYZ = _TO_XYZ / _TO_XYZ.sum(axis=1, keepdims=True)
_TO_LAB = np.array([[0, 116, 0], [500, -500, 0], [0, 200, -200]])
_KNEE = 6 / 29


def to_linear(rgb: Colors) -> Colors:
    """Undo sRGB's transfer curve."""
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def from_linear(light: Colors) -> Colors:
    """Apply sRGB's transfer curve."""
    return np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)


def to_lab(rgb: ArrayLike) -> Colors:
    """CIELAB (..., 3) of sRGB (..., 3) in [0, 1]."""
    xyz = to_linear(np.asarray(rgb, np.float64)) @ _TO_RELATIVE_XYZ.T
    root = np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29)
    return np.asarray(root @ _TO_LAB.T - (16, 0, 0))


def ciede2000(first: Colors, second: Colors, *, lightness_tolerance: float = 1) -> Colors:
    """The distance (...) between CIELAB colors (..., 3), which broadcast.

    `lightness_tolerance` is the standard's k_L, which the textile trade sets to 2.
    """
    a_gain = 1.5 - _vividness((_chroma(first) + _chroma(second)) / 2) / 2
    # As complex numbers, a color's size is its chroma and its angle is its hue.
    one, two = (lab[..., 1] * a_gain + 1j * lab[..., 2] for lab in (first, second))
    chroma = (abs(one) + abs(two)) / 2
    turn = np.angle(two * one.conj())
    hue = (np.angle(one) + turn / 2) % (2 * np.pi)
    from_middle = ((first[..., 0] + second[..., 0]) / 2 - 50) ** 2
    hue_weight = (
        1
        - 0.17 * np.cos(hue - np.radians(30))
        + 0.24 * np.cos(2 * hue)
        + 0.32 * np.cos(3 * hue + np.radians(6))
        - 0.20 * np.cos(4 * hue - np.radians(63))
    )
    lightness_scale = lightness_tolerance * (1 + 0.015 * from_middle / np.sqrt(20 + from_middle))
    by_lightness = (second[..., 0] - first[..., 0]) / lightness_scale
    by_chroma = (abs(two) - abs(one)) / (1 + 0.045 * chroma)
    by_hue = 2 * np.sqrt(abs(one * two)) * np.sin(turn / 2) / (1 + 0.015 * chroma * hue_weight)
    blueness = np.exp(-(((np.degrees(hue) - 275) / 25) ** 2))
    rotation = -2 * _vividness(chroma) * np.sin(np.radians(60) * blueness)
    return np.asarray(
        np.sqrt(by_lightness**2 + by_chroma**2 + by_hue**2 + rotation * by_chroma * by_hue)
    )


def _chroma(lab: Colors) -> Colors:
    return np.hypot(lab[..., 1], lab[..., 2])


def _vividness(chroma: Colors) -> Colors:
    return np.sqrt(chroma**7 / (chroma**7 + 25**7))
