"""Coats, tops, trousers, skirts and dresses, laid flat."""

# An outline reads best on one line.
# ruff: noqa: E501
# fmt: off

from scripts.demo_closet.pen import (
    GOLD,
    both,
    buttons,
    flip,
    folds,
    glow,
    line,
    panel,
    patch,
    repeat,
    stitches,
    strap,
    whole,
)

THREAD = "#d9a55b"
SLEEVE = "M108,89 C140,98 150,160 160,230 C168,290 176,360 178,432 L130,440 C122,370 104,270 94,190 Z"
SLEEVE_FOLDS = "M118,200 Q130,260 150,300 M126,300 Q146,316 168,312 M130,330 Q146,380 148,425"


def sleeves(color: str, finish: str, *marks: str) -> str:
    return panel(both(SLEEVE), color, finish, *marks, folds(both(SLEEVE_FOLDS)))


def trench_coat(color: str) -> str:
    body = whole(
        "M0,190 L38,58 L114,90 C116,150 106,220 92,300 C112,380 134,520 144,650 Q70,668 0,666"
    )
    drape = "M60,320 Q84,470 92,655 M84,320 Q112,450 124,640 M50,300 Q58,260 78,210"
    lapel = "M44,104 L92,116 L78,150 L-22,262 L-26,232 Z"
    return "".join([
        panel(whole("M0,52 L40,56 L30,220 L0,220"), "#7d6143", "cotton"),
        sleeves(color, "cotton", stitches(both("M128,428 L178,420"))),
        panel(both("M123,392 L177,384 L178,399 L125,407 Z"), color, "cotton"),
        panel(
            body, color, "cotton",
            folds(both(drape) + " M14,330 Q24,480 20,660", width=14),
            line("M-26,240 L-50,270 L-56,666", "#0005", 1.6),
            stitches("M-44,274 L-50,666 M-142,638 Q0,670 142,638"),
        ),
        panel(both("M76,362 L88,358 L104,428 L92,432 Z"), color, "cotton"),
        panel(both("M52,60 L110,82 L105,94 L48,72 Z"), color, "cotton"),
        panel("M-44,104 L-92,116 L-78,150 L-4,226 L6,200 Z", color, "cotton"),
        panel(lapel, color, "cotton", stitches("M84,120 L73,147 L-18,250")),
        panel(
            whole("M0,44 Q26,44 42,48 L80,96 L58,110 L32,118 Q40,84 30,64 Q16,62 0,62"),
            color, "cotton",
        ),
        buttons(both("M34,268 M34,356 M35,420"), "#4a3526", 7),
        panel("M18,306 L38,304 Q60,380 58,462 L46,474 L36,462 Q36,380 18,306 Z", color, "cotton"),
        panel(
            whole("M0,294 Q50,294 95,288 L97,312 Q50,319 0,319"), color, "cotton",
            stitches("M-95,293 Q0,304 95,293 M-96,308 Q0,320 96,308"),
        ),
        strap("M-14,291 L16,291 L16,322 L-14,322 Z M-14,306 L4,306", "#4a3526", 5),
    ])


def blazer(color: str) -> str:
    front = "M38,62 L116,90 C118,160 100,240 100,290 C104,340 116,390 118,436 Q60,452 26,446 Q2,430 -8,330 L-8,280 Z"
    lapel = "M42,98 L64,118 L86,122 C72,190 30,250 -6,290 C14,220 30,150 32,104 Z"
    seams = line(both("M66,220 Q60,290 64,346"), "#0006") + folds(
        both("M24,300 Q60,280 96,230 M84,380 Q90,410 88,440"), light=0.07
    )
    return "".join([
        panel(whole("M0,56 L40,60 L60,436 L0,432"), "#8c8479", "silk", glow("M0,60 L0,430", "#0008", 30)),
        sleeves(color, "wool"),
        panel(front, color, "wool", seams),
        panel(flip(front), color, "wool", seams),
        panel(both("M44,346 L104,340 L108,364 L47,371 Z") + " M62,190 L100,184 L100,195 L62,201 Z", color, "wool"),
        panel(both(lapel), color, "wool", stitches(both("M80,127 C66,190 30,244 2,276"), "#fff2")),
        panel(whole("M0,48 Q26,48 40,54 L76,104 L62,118 L32,104 Q34,82 28,68 Q14,66 0,66"), color, "wool"),
        buttons("M-2,300 M-3,344", GOLD, 7),
        buttons(both("M166,394 M167,406 M168,418"), GOLD, 4),
    ])


def denim_jacket(color: str) -> str:
    seams = both("M16,136 L112,136 M48,190 L56,346 M84,190 L72,346") + " M-11,100 L-11,372 M11,100 L11,372"
    return "".join([
        panel(whole("M0,56 L40,60 L20,130 L0,130"), "#4d6888", "denim"),
        sleeves(color, "denim", glow(both("M134,150 L152,350"), "#fff3", 14)),
        panel(both("M127,414 L178,406 L180,438 L131,446 Z"), color, "denim"),
        panel(
            whole("M0,104 L38,62 L116,90 C118,170 110,260 104,352 L0,356"), color, "denim",
            glow(both("M60,110 L62,320"), "#fff3", 30), folds(both("M98,200 Q86,270 92,340")),
            line(seams, "#0003", 3), stitches(seams, THREAD),
        ),
        panel(whole("M0,348 L105,344 L104,374 L0,379"), color, "denim", stitches("M-104,369 L0,374 L104,369", THREAD)),
        panel(both("M38,150 L94,150 L91,206 L66,218 L41,206 Z"), color, "denim", stitches(both("M90,170 L87,203 L66,213 L45,203 L42,170"), THREAD)),
        panel(both("M35,140 L97,140 L97,162 L66,176 L35,162 Z"), color, "denim"),
        panel(whole("M0,46 Q26,46 42,52 L68,92 L46,128 L3,104 Q28,84 30,66 Q14,64 0,64"), color, "denim", stitches(both("M63,92 L45,122 L10,103"), THREAD)),
        buttons("M0,122 M0,182 M0,242 M0,302 M0,362" + both("M66,162 M144,428"), "#b98a55", 5.5),
    ])


def shirt(color: str) -> str:
    body = whole("M0,96 L34,64 L114,92 C114,170 104,250 106,310 Q108,360 112,396 C80,404 60,436 0,436")
    return "".join([
        panel(whole("M0,54 L36,58 L10,110 L0,110"), color, "cotton", glow("M-20,80 L20,80", "#0005", 24)),
        sleeves(color, "cotton"),
        panel(both("M129,420 L176,412 L179,452 L135,459 Z"), color, "cotton"),
        panel(
            body, color, "cotton",
            folds(both("M98,190 Q76,280 84,390 M44,260 Q50,340 42,424"), width=12, shade=0.1),
            stitches(both("M44,88 L112,108 M110,390 C80,398 60,430 0,430"), "#0003"),
            line("M38,168 L86,168 L86,218 L62,228 L38,218 Z M38,178 L86,178", "#0002"),
        ),
        panel(whole("M0,98 L10,98 L10,436 L0,436"), color, "cotton"),
        panel(whole("M0,44 Q22,44 36,50 L54,84 L36,128 L1,98 Q26,80 27,62 Q14,60 0,60"), color, "cotton"),
        buttons("M0,116 M0,168 M0,220 M0,272 M0,324 M0,376" + both("M146,440"), "#f3efe6", 4.2),
    ])


def t_shirt(color: str, stripe: str) -> str:
    def stripes(turn: float) -> str:
        return repeat(patch("M0,0 L20,0 L20,7 L0,7", stripe), 20, 21, turn=turn)

    sleeve = "M112,90 C146,106 166,156 186,204 L128,232 L98,180 Z"
    creases = folds(both("M112,170 Q134,180 150,214"))
    return "".join([
        panel(whole("M0,72 Q26,72 46,64 L40,120 L0,120"), color, "cotton", glow("M-30,100 L30,100", "#0005", 24)),
        panel(sleeve, color, "cotton", stripes(-26), creases),
        panel(flip(sleeve), color, "cotton", stripes(26), creases),
        panel(
            whole("M0,108 Q40,106 46,64 L116,90 Q108,150 112,200 Q106,300 114,404 Q60,412 0,412"),
            color, "cotton", stripes(0), patch("M-130,40 L130,40 L130,120 L-130,120", color),
            folds(both("M104,200 Q80,290 88,400") + " M-30,280 Q-22,340 -34,408", width=14, shade=0.14),
        ),
        strap("M-45,67 Q0,82 45,67 Q38,108 0,108 Q-38,108 -45,67", color, 9, "cotton"),
    ])


def sweater(color: str) -> str:
    knit = repeat(line("M0,0 L3,5 L6,0", "#0002", 0.9), 6, 5)
    rib = repeat(line("M2,0 L2,9", "#0002", 2.2), 6, 9)
    twist = "M10,0 C10,14 30,18 30,34 M30,0 Q29,8 24,12 M16,22 Q11,26 10,34"
    cables = repeat(
        line(twist, "#0003", 11) + line(twist, color, 8.5) + line("M0,0 L0,34 M40,0 L40,34", "#0002", 2.4),
        40, 34,
    )
    sleeve = "M112,92 C152,102 168,180 180,260 Q194,360 178,410 L130,416 C116,360 104,270 94,190 Z"
    return "".join([
        panel(whole("M0,58 L44,58 L40,110 L0,110"), color, "wool", rib, glow("M-30,86 L30,86", "#0006", 24)),
        panel(both("M134,400 L176,396 L174,446 L138,449 Z"), color, "wool", rib),
        panel(both(sleeve), color, "wool", knit, folds(both(SLEEVE_FOLDS), width=13)),
        panel(whole("M0,360 L106,360 L102,408 Q50,413 0,413"), color, "wool", rib),
        panel(
            whole("M0,100 Q38,98 46,66 L120,94 Q114,160 116,220 Q122,340 108,372 Q50,380 0,380"),
            color, "wool", knit, cables, glow(both("M118,150 L116,370"), "#0003", 16),
        ),
        panel(whole("M0,90 Q32,88 38,54 L54,66 Q46,110 0,112"), color, "wool", rib),
    ])


def camisole(color: str) -> str:
    return "".join([
        strap(both("M62,170 L58,56 L48,190"), color, 4, "silk"),
        panel(whole("M0,190 L66,184 L66,240 L0,240"), color, "silk", glow("M-60,206 L60,206", "#0007", 30)),
        panel(
            whole("M0,218 Q36,196 62,152 Q76,196 100,212 C98,290 104,360 118,432 Q60,450 0,448"),
            color, "silk",
            folds(both("M60,230 Q56,340 78,440") + " M10,260 Q26,360 16,448 M-24,290 Q-22,380 -36,446", width=20, light=0.22),
            stitches(both("M0,225 Q38,202 61,163 Q74,200 98,218 M117,426 Q60,444 0,442")),
        ),
    ])


def jeans(color: str) -> str:
    legs = whole("M0,74 L90,68 C112,130 116,190 114,260 Q108,450 108,640 L32,644 Q22,420 0,236")
    seams = both("M44,76 Q48,122 102,124 M108,628 L32,632") + " M22,76 L22,176 Q20,200 0,206"
    whiskers = "M14,214 Q50,206 92,186 M18,238 Q56,236 96,222 M36,420 Q66,432 100,420 M38,590 Q70,606 104,596"
    return "".join([
        panel(whole("M0,40 L84,42 L84,70 L0,70"), color, "denim", patch("M-90,30 L90,30 L90,80 L-90,80", "#0005")),
        panel(
            legs, color, "denim", glow(both("M62,190 L68,470"), "#ffffff38", 34),
            folds(both(whiskers) + both("M40,270 Q52,440 50,620"), light=0.16),
            line(both("M48,76 Q52,118 102,119") + " M0,76 L0,236", "#0007", 2), stitches(seams, THREAD),
        ),
        panel(whole("M0,54 Q50,54 85,42 L91,68 Q50,80 0,80"), color, "denim", stitches(both("M0,58 Q50,58 85,47 M0,76 Q50,76 89,64"), THREAD)),
        panel(both("M48,49 L56,48 L58,82 L50,83 Z"), color, "denim"),
        buttons("M6,67", "#b98a55", 6.5), buttons(both("M96,124"), "#b98a55", 3),
    ])


def trousers(color: str) -> str:
    legs = whole("M0,72 L80,68 C106,130 114,200 118,280 L138,646 Q80,656 22,648 Q14,420 0,250")
    return "".join([
        panel(
            legs, color, "wool",
            folds(both("M46,76 Q62,300 80,650 M66,76 Q80,150 84,240 M24,270 Q40,460 42,645 M100,330 Q108,500 118,645"), width=12, shade=0.17, light=0.1),
            line(both("M46,76 L52,150 M72,74 L104,156") + " M0,76 L0,250"),
            stitches("M19,76 L19,180 Q18,200 0,206" + both("M137,628 Q80,638 22,630")),
        ),
        panel(whole("M0,48 Q46,48 77,43 L81,70 Q46,76 0,76"), color, "wool"),
        panel(both("M42,45 L49,45 L50,79 L43,79 Z"), color, "wool"),
        buttons("M8,62", "#4a3526", 5.5),
    ])


def pleated_skirt(color: str) -> str:
    def hem(step: float) -> str:
        return f"{step * 16},{540 - 0.24 * step**2:.1f}"

    steps = range(-12, 12)
    outline = " ".join(f"L{hem(step)} L{hem(step + 0.6)}" for step in steps)
    pleats = "".join(
        patch(f"M{step * 6},100 L{hem(step)} L{hem(step + 0.4)} L{step * 6 + 2},100", "#0004")
        + line(f"M{step * 6 + 3},100 L{hem(step + 0.48)}", "#ffffff26", 1.6)
        for step in steps
    )
    return "".join([
        panel(f"M-74,104 {outline} L{hem(12)} L74,104 Z", color, "silk", pleats, glow("M-90,250 Q0,280 90,250", "#ffffff14", 60)),
        panel(whole("M0,86 Q44,86 72,80 L75,108 Q44,115 0,115"), color, "silk"),
    ])


def slip_dress(color: str) -> str:
    body = whole("M0,156 Q30,142 48,104 Q58,140 78,152 C78,200 62,230 64,270 C70,320 88,350 92,410 Q98,540 124,660 Q60,680 0,676")
    drape = "M40,330 Q50,500 76,668 M-10,380 Q4,540 -4,676 M-50,350 Q-52,520 -78,668 M-56,250 Q-10,290 60,300 M-60,290 Q-20,330 40,346"
    return "".join([
        strap(both("M48,112 L46,26 L38,140"), color, 3.5, "silk"),
        panel(whole("M0,136 L50,130 L50,180 L0,180"), color, "silk", glow("M-40,150 L40,150", "#0008", 26)),
        panel(body, color, "silk", folds(drape, width=22, shade=0.4, light=0.13), line(both("M0,186 Q40,204 75,190"), "#fff2")),
    ])


def floral_dress(color: str) -> str:
    def flower(x: int, y: int) -> str:
        petals = "".join(
            f'<ellipse cy="-3.6" rx="2" ry="3" transform="rotate({turn})" fill="#f4eddc"/>'
            for turn in range(0, 360, 72)
        )
        leaf = patch("M6,6 Q14,5 15,13 Q7,14 6,6", "#93ab86")
        return f'<g transform="translate({x} {y}) rotate({x * 7})">{petals}{leaf}<circle r="1.7" fill="#dfae4a"/></g>'

    flowers = repeat(flower(16, 16) + flower(46, 42), 62, 58, turn=18)
    skirt = whole("M0,250 L66,250 C104,340 140,500 168,630 Q140,654 110,646 Q84,668 52,656 Q26,670 0,664")
    return "".join([
        panel(whole("M0,58 Q20,58 38,52 L30,160 L0,160"), color, "cotton", glow("M0,70 L0,140", "#0008", 50)),
        panel(both("M86,70 C124,76 140,124 150,168 Q122,190 90,186 L72,140 Z"), color, "cotton", flowers, folds(both("M96,90 Q110,130 114,184"))),
        panel(skirt, color, "cotton", flowers, folds(both("M48,260 Q84,450 110,650 M22,260 Q40,460 52,660") + " M0,270 Q-4,460 0,660", width=20, shade=0.34)),
        panel(
            whole("M0,146 Q26,106 36,52 L92,72 Q82,120 86,160 Q78,210 66,256 L0,258"), color, "cotton", flowers,
            line("M0,146 Q-24,204 -60,246", "#0006", 1.8), folds(both("M40,250 Q44,210 60,170")),
        ),
        panel(whole("M0,246 L69,242 L69,260 L0,264"), color, "cotton"),
        strap("M-44,254 C-90,214 -104,268 -44,254 C-4,222 4,272 -44,254 Q-62,310 -58,372 M-44,254 Q-34,300 -36,346", color, 9, "cotton"),
    ])
