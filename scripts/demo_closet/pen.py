"""The marks that garments are drawn with, as SVG.

The page is 600 wide and 700 high, with x = 0 down its middle. Paths use only absolute M, L, Q, C
and Z commands, with points written `x,y`, so that they can be mirrored as text.
"""

import re
import zlib

POINT = re.compile(r"(-?[\d.]+),(-?[\d.]+)")
GOLD = "url(#gold)"


def _finish(name: str, *, wrinkles: float, grain: str, depth: float, gloss: float) -> str:
    """A filter that lights a flat shape as if it were padded, wrinkled and woven."""
    light = '<feDistantLight azimuth="245" elevation="58"/>'
    return f"""
    <filter id="{name}" x="-20%" y="-20%" width="140%" height="140%"
            color-interpolation-filters="sRGB">
      <feTurbulence type="fractalNoise" baseFrequency=".022 .006" numOctaves="2" seed="7"/>
      <feDiffuseLighting surfaceScale="{wrinkles}" diffuseConstant="1.18">{light}
      </feDiffuseLighting>
      <feGaussianBlur stdDeviation="2" result="wrinkles"/>
      <feTurbulence type="fractalNoise" baseFrequency="{grain}" numOctaves="2"/>
      <feDiffuseLighting surfaceScale="{depth}" diffuseConstant="1.18" result="grain">{light}
      </feDiffuseLighting>
      <feGaussianBlur in="SourceAlpha" stdDeviation="8" result="padding"/>
      <feDiffuseLighting surfaceScale="3.6" diffuseConstant="1.18">{light}</feDiffuseLighting>
      <feGaussianBlur stdDeviation="1.5"/>
      <feBlend mode="multiply" in2="wrinkles"/>
      <feBlend mode="multiply" in2="grain"/>
      <feBlend mode="multiply" in2="SourceGraphic" result="lit"/>
      <feSpecularLighting in="padding" surfaceScale="16" specularConstant="{gloss}"
                          specularExponent="22">
        <feDistantLight azimuth="235" elevation="32"/>
      </feSpecularLighting>
      <feGaussianBlur stdDeviation="2.5"/>
      <feComposite operator="arithmetic" k2="1" k3="1" in2="lit"/>
      <feComposite operator="in" in2="SourceAlpha"/>
      <feDropShadow dx=".6" dy="1.8" stdDeviation="1.6" flood-opacity=".32"/>
    </filter>"""


def _blur(name: str, radius: float) -> str:
    return f"""<filter id="{name}" filterUnits="userSpaceOnUse" x="-300" y="0" width="600"
        height="700"><feGaussianBlur stdDeviation="{radius}"/></filter>"""


DEFINITIONS = f"""
    {_finish("cotton", wrinkles=6, grain=".9", depth=0.22, gloss=0.07)}
    {_finish("wool", wrinkles=4, grain=".7", depth=0.6, gloss=0.07)}
    {_finish("denim", wrinkles=8, grain=".9 .25", depth=0.95, gloss=0.09)}
    {_finish("silk", wrinkles=8, grain=".9", depth=0.05, gloss=0.16)}
    {_finish("leather", wrinkles=3, grain=".45", depth=0.3, gloss=0.36)}
    {_blur("soft", 2.2)}{_blur("haze", 11)}
    <linearGradient id="gold" x2="1" y2="1">
      <stop stop-color="#f6e3a1"/><stop offset=".35" stop-color="#d4a843"/>
      <stop offset=".6" stop-color="#efd283"/><stop offset="1" stop-color="#a97b22"/>
    </linearGradient>"""


def page(drawing: str) -> str:
    """A whole SVG document."""
    return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="-300 0 600 700" width="600"
        height="700" stroke-linecap="round" stroke-linejoin="round">
        <defs>{DEFINITIONS}</defs>{drawing}</svg>"""


def flip(path: str) -> str:
    """The path's mirror image."""
    return POINT.sub(lambda point: f"{-float(point[1]):g},{point[2]}", path)


def both(path: str) -> str:
    """The path and its mirror image."""
    return f"{path} {flip(path)}"


def whole(half: str) -> str:
    """The closed outline whose right half starts and ends on the middle line."""
    points = [point[0] for point in POINT.finditer(flip(half))][-2::-1]
    back = []
    for command in re.findall("[LQC]", half)[::-1]:
        count = "LQC".index(command) + 1
        back.append(command + " ".join(points[:count]))
        del points[:count]
    return f"{half} {' '.join(back)} Z"


def _name(prefix: str, content: str) -> str:
    return f"{prefix}{zlib.crc32(content.encode())}"


def panel(path: str, fill: str, finish: str, *marks: str) -> str:
    """One piece of material, with marks that stay inside it."""
    clip = _name("clip", path)
    return f"""<clipPath id="{clip}"><path d="{path}"/></clipPath>
        <g filter="url(#{finish})"><path d="{path}" fill="{fill}"/>
        <g clip-path="url(#{clip})">{"".join(marks)}{line(path, "#0003", 1.4)}</g></g>"""


def line(path: str, color: str = "#0004", width: float = 1.1) -> str:
    return f'<path d="{path}" fill="none" stroke="{color}" stroke-width="{width}"/>'


def stitches(path: str, color: str = "#0004") -> str:
    return f'<g stroke-dasharray="3.2 2.8">{line(path, color, 0.9)}</g>'


def strap(path: str, color: str, width: float, finish: str = "leather") -> str:
    edge = line(path, color, width) + line(path, "#0004", width)
    return f'<g filter="url(#{finish})">{edge}{line(path, color, width - 1.6)}</g>'


def patch(path: str, fill: str) -> str:
    return f'<path d="{path}" fill="{fill}"/>'


def glow(path: str, color: str, width: float) -> str:
    """A broad, soft light or shade."""
    return f'<g filter="url(#haze)">{line(path, color, width)}</g>'


def folds(path: str, *, width: float = 9, shade: float = 0.2, light: float = 0.12) -> str:
    """A tapering valley, with a lit ridge beside it, along each `M Q` curve of the path."""
    points = [(float(x), float(y)) for x, y in POINT.findall(path)]
    marks = []
    for (x0, y0), (x1, y1), (x2, y2) in zip(points[::3], points[1::3], points[2::3], strict=True):
        across, down = (width, 0) if abs(y2 - y0) > abs(x2 - x0) else (0, width)
        for side, color in ((-1, f"rgb(0 0 0/{shade})"), (1, f"rgb(255 255 255/{light})")):
            back = f"Q{x1 + side * across},{y1 + side * down} {x0},{y0}"
            marks.append(patch(f"M{x0},{y0} Q{x1},{y1} {x2},{y2} {back}", color))
    return f'<g filter="url(#soft)">{"".join(marks)}</g>'


def buttons(points: str, fill: str, radius: float) -> str:
    return "".join(
        f"""<g transform="translate({x} {y}) scale({radius / 6})">
        <circle r="6.3" cy="1" fill="#0004"/><circle r="6" fill="{fill}"/>
        <circle r="4" fill="none" stroke="#0003" stroke-width=".8"/>
        {line("M-1.3,0 L1.3,0 M0,-1.3 L0,1.3", "#0005", 0.8)}</g>"""
        for x, y in POINT.findall(points)
    )


def repeat(tile: str, width: float, height: float, *, turn: float = 0) -> str:
    """A print or a knit that covers its panel."""
    name = _name("tile", f"{tile}{turn}")
    return f"""<pattern id="{name}" width="{width}" height="{height}" patternUnits="userSpaceOnUse"
        patternTransform="rotate({turn})">{tile}</pattern>
        <rect x="-300" width="600" height="700" fill="url(#{name})"/>"""


def pair(shoe: str) -> str:
    """A shoe in profile, with its fellow behind it."""
    behind = 'transform="translate(34 -30) scale(.97)" style="filter:brightness(.88)"'
    return f"<g {behind}>{shoe}</g>{shoe}"
