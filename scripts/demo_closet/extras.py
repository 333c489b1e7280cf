"""Shoes and accessories."""

# An outline reads best on one line.
# ruff: noqa: E501
# fmt: off

from scripts.demo_closet.pen import (
    GOLD,
    both,
    buttons,
    folds,
    glow,
    line,
    pair,
    panel,
    patch,
    repeat,
    stitches,
    strap,
    whole,
)


def trainers(color: str) -> str:
    upper = "M-208,400 C-216,350 -206,310 -194,278 Q-176,274 -164,292 C-130,322 -90,310 -66,266 Q-54,256 -40,268 C10,310 70,338 130,350 C180,358 206,374 208,406 Z"
    eyelets = [(-48 + 23 * step, 294 + 14 * step - 0.5 * step**2) for step in range(6)]
    laces = " ".join(f"M{x},{y} L{x + 20},{y - 14}" for x, y in eyelets)
    return pair("".join([
        panel("M-192,282 Q-130,286 -70,268 L-70,330 L-180,330 Z", "#c9c2b6", "cotton"),
        panel("M-76,286 Q-76,244 -54,242 Q-30,256 10,304 Z", color, "leather"),
        panel(
            upper, color, "leather",
            patch("M-220,270 L-164,280 Q-156,312 -168,326 L-220,330", "#b8a58a"),
            line("M-76,290 C-20,336 40,362 84,368 L100,344 M-212,334 Q-140,340 -124,404 M84,368 Q60,380 52,406", "#0003"),
            stitches("M-79,296 C-24,342 36,367 74,372 M-212,341 Q-146,346 -131,404 M140,352 Q118,376 122,406"),
        ),
        buttons(" ".join(f"{x},{y}" for x, y in eyelets), "#c9c6c0", 4.5),
        strap(laces, color, 7, "cotton"),
        panel(
            "M-212,394 Q0,408 210,396 Q218,420 204,434 Q0,444 -206,436 Q-216,420 -212,394 Z", "#f3efe6", "cotton",
            stitches("M-210,404 Q0,418 210,406"), line("M-210,435 Q0,443 208,433", "#b98f5c", 11),
        ),
    ]))


def ankle_boots(color: str) -> str:
    upper = "M-150,170 Q-90,182 -26,168 C-28,240 -20,290 20,330 C60,368 120,392 164,406 Q192,418 188,446 C120,462 50,462 10,450 Q-40,424 -84,414 L-164,408 C-178,350 -150,310 -148,260 Z"
    gusset = "M-116,176 L-62,176 L-58,290 Q-84,326 -114,292 Z"
    return pair("".join([
        strap("M-146,190 L-154,146 L-140,146 L-134,180", color, 9),
        panel("M-165,404 L-84,410 L-88,468 L-154,468 Z", "#3b2a20", "leather", repeat(line("M0,2 L9,2", "#fff1"), 9, 7)),
        strap("M-162,409 L-84,416 Q-40,426 10,452 C50,465 120,465 189,448", "#3b2a20", 11),
        panel(
            upper, color, "leather", glow("M-30,290 Q30,370 150,420", "#fff3", 16), glow("M-160,400 L-80,410 L20,456 L180,450", "#0005", 22),
            folds("M-30,320 Q-6,312 12,322 M30,380 Q46,364 66,364"),
            stitches("M-122,176 L-120,294 Q-84,336 -52,292 L-56,176 M-86,316 L-84,412 M-164,334 Q-120,350 -112,410", "#f0d2a877"),
        ),
        panel(gusset, "#33251d", "wool", repeat(line("M2,0 L2,9", "#0005"), 4, 9)),
    ]))


def heels(color: str) -> str:
    upper = "M-158,222 C-130,262 -70,310 -20,366 Q20,404 74,396 C120,410 170,430 200,452 Q120,470 40,464 C-10,460 -30,420 -66,376 Q-110,326 -170,318 C-188,286 -176,246 -158,222 Z"
    return pair("".join([
        panel("M-158,222 C-100,244 -40,320 10,364 Q40,388 76,397 L20,420 L-150,290 Z", "#d9b99a", "leather"),
        panel("M-172,310 L-104,336 C-134,350 -138,400 -138,466 L-150,466 C-150,400 -156,356 -172,310 Z", color, "leather"),
        strap("M-104,340 Q-84,356 -66,378 C-30,422 -10,462 40,466 Q120,472 198,454", "#a9825a", 5),
        panel(upper, color, "leather", glow("M50,420 L150,440 M-160,270 L-110,300", "#fff4", 9)),
    ]))


def sandals(color: str) -> str:
    sole = "M-166,322 Q-120,322 -90,340 C-40,372 -10,432 50,438 L186,438 Q194,446 186,454 L46,456 C-20,452 -50,390 -96,360 L-168,342 Z"
    return pair("".join([
        strap("M-160,204 Q-110,186 -68,204", color, 13),
        panel("M-168,336 L-96,352 Q-104,400 -100,458 L-156,458 Q-156,390 -168,336 Z", color, "leather"),
        panel(sole, color, "leather", line("M-166,322 Q-120,322 -90,340 C-40,372 -10,432 50,438 L186,438", "#e5c7a2", 10)),
        panel("M-166,330 C-180,290 -164,250 -160,208 L-138,212 C-138,260 -116,300 -106,340 Z", color, "leather"),
        panel("M30,444 Q34,396 62,370 L98,388 Q78,410 78,448 Z", color, "leather"),
        panel("M98,448 Q100,414 116,396 L146,410 Q134,426 136,448 Z", color, "leather"),
        strap("M-162,206 Q-112,230 -66,206", color, 15),
        strap("M-122,206 L-102,206 L-102,230 L-122,230 Z M-122,218 L-108,218", GOLD, 4.5),
    ]))


def tote(color: str) -> str:
    thread = "#f0d2a888"
    return "".join([
        strap("M-62,270 C-70,90 86,90 78,270", color, 12),
        panel(whole("M0,250 L160,256 L168,280 L0,290"), color, "leather", patch("M-170,240 L170,240 L170,300 L-170,300", "#0006")),
        panel(
            whole("M0,272 Q90,272 174,260 L150,510 Q146,534 120,536 L0,538"), color, "leather",
            glow("M-90,330 L-70,470", "#fff2", 70), folds(both("M150,290 Q130,410 136,524"), width=14),
            stitches(both("M0,282 Q90,282 165,271 L142,508 Q139,527 118,528 L0,530"), thread),
        ),
        strap("M-72,320 C-84,84 84,84 72,320", color, 14),
        panel(both("M60,296 L85,296 L85,340 L72,354 L60,340 Z"), color, "leather", stitches(both("M64,300 L81,300 L81,338 L72,348 L64,338 Z"), thread)),
        buttons(both("M72,318"), GOLD, 5),
    ])


def quilted_bag(color: str) -> str:
    quilting = repeat(
        line("M0,0 L38,0 M0,0 L0,38", "#0006", 3.4) + line("M5,32 L5,5 L32,5", "#ffffff14", 5), 38, 38, turn=45
    )
    chain = "M-124,310 C-130,60 130,60 124,310"
    return "".join([
        line(chain, "#8a6a25", 3.5),
        f'<g stroke-dasharray="6 10">{line(chain, GOLD, 9)}{line(chain, "#6b501a", 2.4)}</g>',
        panel(whole("M0,304 L150,304 Q164,400 160,480 Q158,510 128,510 L0,512"), color, "leather", quilting),
        panel(whole("M0,294 L132,294 Q156,294 158,320 L160,410 Q158,440 126,444 Q60,454 0,454"), color, "leather", quilting),
        panel(whole("M0,416 L20,416 Q26,416 26,422 L26,442 Q26,448 20,448 L0,448"), GOLD, "leather"),
        strap("M-11,431 L11,433", "#c79c3c", 8),
    ])


def hoops() -> str:
    hoop = "M128,262 C226,290 214,430 112,432 C10,430 0,296 82,264"
    return "".join([
        line(both("M80,264 Q104,254 130,262"), "#b08a35", 4),
        strap(both(hoop), GOLD, 28),
        line(both("M152,272 Q184,292 190,330 M26,356 Q32,396 66,416"), "#fff8dcb0", 3.5),
    ])


def straw_hat(color: str) -> str:
    weave = repeat(line("M0,1 L4,4 M5,4 L9,1", "#7a562655", 1), 10, 5)
    rings = " ".join(
        f"M{-x},360 C{-x},{360 + 0.55 * x} {x},{360 + 0.55 * x} {x},360" for x in range(120, 240, 14)
    )
    return "".join([
        panel(whole("M0,300 C120,300 236,326 236,372 C236,424 120,462 0,462"), color, "wool", weave, line(rings, "#7a562633"), glow("M-100,380 Q20,430 130,370", "#0004", 22)),
        panel(
            whole("M0,222 Q30,206 66,212 C100,222 108,300 114,366 Q70,398 0,398"), color, "wool", weave,
            folds("M-56,232 Q0,262 56,232" + both("M58,250 Q70,280 62,314"), width=16), glow("M104,240 L112,360", "#0003", 26),
        ),
        panel(whole("M0,360 Q66,360 110,330 L115,366 Q70,399 0,399"), "#26242a", "cotton"),
    ])
