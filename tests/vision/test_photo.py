import io
import os
import struct
import warnings
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from benchmarks.photos import STORED, profiled, saved, turned, versions
from sartor.errors import PhotoError
from sartor.vision.color_space import ciede2000, to_lab
from sartor.vision.photo import LONG_SIDE, MAX_BYTES, is_photo_file, load_photo, reduced_copy

QUARTERS = np.array([[(180, 70, 60), (80, 140, 90)], [(70, 90, 160), (220, 200, 120)]], np.uint8)
KINDS = ["JPEG", "PNG", "WEBP", "GIF", "TIFF", "BMP", "AVIF", "HEIF"]


def quarters(size=(64, 96)):
    return Image.fromarray(QUARTERS).resize(size, Image.Resampling.NEAREST)


def distance_from_quarters(photo):
    height, width = photo.pixels.shape[:2]
    found = photo.pixels[height // 4 :: height // 2, width // 4 :: width // 2]
    return ciede2000(to_lab(found / 255), to_lab(QUARTERS / 255)).max()


def png_declaring(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    png = saved(quarters(), "PNG")
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize("kind", KINDS)
def test_format_is_read_by_content_whatever_the_suffix(kind, tmp_path):
    path = tmp_path / "shirt.png"
    path.write_bytes(saved(quarters(), kind))
    assert distance_from_quarters(load_photo(path)) < 2


def test_every_version_of_a_picture_has_its_colors_and_is_upright(data):
    for name, file in versions(quarters(), data / "formats"):
        assert distance_from_quarters(load_photo(file)) < 3, name


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_photo_is_turned_upright_once(kind, orientation):
    photo = load_photo(turned(quarters(), orientation, kind))
    assert photo.pixels.shape == (96, 64, 3)
    assert distance_from_quarters(photo) < 2


def test_cameras_own_orientations_give_one_picture(data):
    upright, *others = (
        load_photo(p).pixels for p in sorted(data.glob("formats/willow/landscape_*"))
    )
    assert len(others) == 7
    mirrored = np.abs(upright[:, ::-1] - upright.astype(int)).mean()
    assert all(np.abs(pixels - upright.astype(int)).mean() < mirrored / 2 for pixels in others)


def test_heic_with_its_own_rotation_is_upright(data):
    assert load_photo(data / "formats/heif/arrow.heic").pixels.shape == (480, 360, 3)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"garbage!", b"II*\0\x08\0\0\0\xff\xff\x12\x01\x03\0", b"MM"])
def test_malformed_exif_over_sound_pixels_is_ignored(kind, exif):
    with warnings.catch_warnings(action="ignore"):
        photo = load_photo(saved(quarters(), kind, exif=b"Exif\0\0" + exif))
    assert distance_from_quarters(photo) < 2


def test_heic_that_names_display_p3_by_its_code_is_converted(data):
    file = profiled(quarters(), (data / "formats/icc/DisplayP3-v4.icc").read_bytes(), "RGB", "PNG")
    p3 = Image.fromarray(np.asarray(Image.open(io.BytesIO(file))))
    assert distance_from_quarters(load_photo(p3)) > 2
    coded = saved(
        p3,
        "HEIF",
        quality=95,
        color_primaries=12,
        transfer_characteristics=13,
        matrix_coefficients=6,
        full_range_flag=1,
    )
    assert distance_from_quarters(load_photo(coded)) < 1


def test_broken_profile_is_ignored():
    assert distance_from_quarters(load_photo(saved(quarters(), "PNG", icc_profile=b"junk"))) < 0.01


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_sixteen_bit_grey_is_scaled_not_clipped(kind):
    ramp = np.tile(np.arange(256, dtype=np.uint16), (8, 1))
    assert (load_photo(saved(Image.fromarray(ramp * 257), kind)).pixels[..., 1] == ramp).all()


def test_every_kind_of_png_transparency_is_kept(data):
    truth = load_photo(data / "formats/pngsuite/tbbn3p08.png").alpha
    paths = sorted(data.glob("formats/pngsuite/tb*.png"))
    assert len(paths) == 9
    for path in paths:
        assert (load_photo(path).alpha == truth).mean() > 0.98, path.name


def test_opaque_alpha_is_no_alpha():
    assert load_photo(quarters().convert("RGBA")).alpha is None


def test_colors_hidden_under_transparency_do_not_leak():
    image = quarters().convert("RGBA")
    image.paste((255, 0, 0, 0), (0, 0, 64, 10))
    assert (load_photo(image).pixels[:10] == 255).all()


@pytest.mark.parametrize("size", [(64, 96), (700, 500)])
def test_path_bytes_image_and_array_give_the_same_pixels(size, tmp_path):
    path = tmp_path / "shirt.jpg"
    quarters(size).save(path)
    array = np.asarray(Image.open(path))
    expected = load_photo(path)
    for source in (str(path), path.read_bytes(), Image.open(path), array, array / 255, expected):
        assert np.array_equal(load_photo(source).pixels, expected.pixels)
    assert load_photo(path.read_bytes()).digest == expected.digest
    assert load_photo(array).digest != load_photo(array[::-1]).digest


def test_callers_image_is_left_as_it_was():
    image = Image.open(io.BytesIO(turned(quarters((1200, 1600)), 6, "JPEG")))
    load_photo(image)
    assert (image.size, image.getexif()[0x0112]) == ((1600, 1200), 6)


@pytest.mark.parametrize("size", [(64, 96), (900, 600)])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "cut-out"])
def test_reduced_copy_loads_to_the_same_photo(kind, size):
    image = quarters(size)
    if kind == "cut-out":
        image.putalpha(ImageOps.invert(Image.radial_gradient("L").resize(size)))
    photo = load_photo(saved(image, "JPEG" if kind == "JPEG" else "PNG"))
    again = load_photo(reduced_copy(photo))
    assert np.array_equal(again.pixels, photo.pixels)
    assert np.array_equal(again.alpha, photo.alpha)


@pytest.mark.parametrize("size", [(64, 96), (900, 600)])
@pytest.mark.parametrize("hiding_place", ["exif", "comment", "xmp", "trailer"])
def test_reduced_copy_drops_metadata(hiding_place, size):
    secret, exif = b"12 Home Street", Image.Exif()
    exif[0x010E] = secret.decode()
    options = {"exif": {"exif": exif}, "comment": {"comment": secret}, "xmp": {"xmp": secret}}
    file = saved(quarters(size), "JPEG", **options.get(hiding_place, {}))
    file += secret * (hiding_place == "trailer")
    assert secret in file
    assert secret not in reduced_copy(load_photo(file))


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "RGB"), ("PNG", "P"), ("BMP", "RGB")])
def test_large_photo_is_reduced(kind, mode):
    image = quarters((2, 2)).convert(mode, palette=Image.Palette.ADAPTIVE)
    photo = load_photo(saved(image.resize((3000, 2000), Image.Resampling.NEAREST), kind))
    assert photo.pixels.shape == (320, LONG_SIDE, 3)
    assert distance_from_quarters(photo) < 1


def test_photo_past_pillows_limit_but_within_ours_is_read(data):
    limit = Image.MAX_IMAGE_PIXELS
    drawing = Image.new("1", (14000, 14000))
    drawing.paste(1, (0, 0, 7000, 14000))
    with warnings.catch_warnings(action="error"):
        assert load_photo(data / "formats/heif/200MP.heic").pixels.shape == (480, 360, 3)
        photo = load_photo(saved(drawing, "TIFF", compression="group4"))
    assert photo.pixels[0, [0, -1], 0].tolist() == [255, 0]
    assert limit == Image.MAX_IMAGE_PIXELS


@pytest.mark.parametrize("side", [15812, 100_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    with pytest.raises(PhotoError, match=f"{side} by {side} pixels.*250 megapixels"):
        load_photo(png_declaring(side, side))


def test_too_many_bytes_are_refused(tmp_path):
    path = tmp_path / "huge.jpg"
    path.touch()
    os.truncate(path, MAX_BYTES + 1)
    with pytest.raises(PhotoError, match=r"huge\.jpg.*limit is 200 MB"):
        load_photo(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not a photo"),
        (saved(Image.effect_noise((200, 200), 50), "JPEG")[:3000], "cut short"),
        (saved(Image.new("RGB", (50, 50), "white"), "JPEG"), "blank"),
        (saved(Image.new("RGBA", (50, 50)), "PNG"), "blank"),
        (None, "no such file"),
    ],
    ids=["empty", "text", "truncated", "white", "transparent", "missing"],
)
def test_bad_file_is_named_with_its_cause(content, cause, tmp_path):
    path = tmp_path / "shirt.jpg"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(PhotoError, match=rf"shirt\.jpg.*{cause}"):
        load_photo(path)


def test_folder_is_not_a_photo(tmp_path):
    with pytest.raises(PhotoError, match="not a file"):
        load_photo(tmp_path)


@pytest.mark.parametrize(
    "source", [np.zeros((3, 8, 8), np.uint8), np.full((8, 8, 3), 200.0), np.zeros((0, 8)), 7]
)
def test_array_of_unknown_layout_or_scale_is_refused(source):
    with pytest.raises(PhotoError, match="array"):
        load_photo(source)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
def test_damaged_file_is_read_or_refused_but_never_crashes(kind):
    file = saved(quarters(), kind)

    @given(st.integers(0, len(file) - 1), st.integers(0, 255), st.booleans())
    def check(place, byte, cut):
        try:
            photo = load_photo(file[:place] + (b"" if cut else bytes([byte]) + file[place + 1 :]))
        except PhotoError:
            return
        assert max(photo.pixels.shape) <= LONG_SIDE

    check()


def test_only_photos_in_a_folder_are_taken_for_photos(tmp_path):
    jpeg = saved(quarters(), "JPEG")
    photos = {"a.JPG": jpeg, "download": jpeg, "b.dat": jpeg, "empty.png": b""}
    others = {
        "._a.jpg": b"\0\5\x16\7",
        ".DS_Store": b"\0\0\0\1Bud1",
        "Thumbs.db": b"\xd0\xcf\x11\xe0",
        "a.mov": b"\0\0\0\x14ftypqt  \0\0\0\0",
        "a.mp4": b"\0\0\0\x18ftypisom\0\0\0\0",
        "notes.txt": b"BMX shorts are in the wash",
        "raw.dng": saved(quarters(), "TIFF"),
    }
    for name, content in (photos | others).items():
        (tmp_path / name).write_bytes(content)
    assert {path.name for path in tmp_path.iterdir() if is_photo_file(path)} == set(photos)
