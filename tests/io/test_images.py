import pickle
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps

from etalonic.errors import InputError
from etalonic.io.images import Region, open_images, read_image


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def noise(*shape, dtype=np.uint8):
    top = 65536 if np.dtype(dtype).itemsize > 1 else 256
    return np.random.default_rng(0).integers(0, top, shape).astype(dtype)


def check(path, expected, **options):
    frames = open_images(path, **options)
    assert len(frames) == len(expected)
    for frame, pixels in zip(pickle.loads(pickle.dumps(frames)), expected, strict=True):
        assert (frame.shape, frame.dtype) == (pixels.shape, pixels.dtype)
        assert_array_equal(np.asarray(frame), pixels, strict=True)
        assert_array_equal(frame[2:5], pixels[2:5], strict=True)
        assert_array_equal(frame[2:5, 1:3], pixels[2:5, 1:3], strict=True)


WRITERS = {
    "png": lambda path, pixels: Path(path).write_bytes(imagecodecs.png_encode(pixels)),
    "tiff": tifffile.imwrite,
    "big-endian tiff": lambda path, pixels: tifffile.imwrite(path, pixels, byteorder=">"),
    "lzw tiff": lambda path, pixels: tifffile.imwrite(path, pixels, compression="lzw"),
    "tiled tiff": lambda path, pixels: tifffile.imwrite(path, pixels, tile=(16, 16), bigtiff=True),
    "npy": np.save,
    "fortran npy": lambda path, pixels: np.save(path, np.asfortranarray(pixels)),
}


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [(), (3,), (4,)])
def test_pixels_come_back_exactly_whatever_the_name(writer, dtype, channels):
    pixels = noise(9, 7, *channels, dtype=dtype)
    WRITERS[writer]("image.npy", pixels)
    check("image.npy", [pixels[..., :3] if channels else pixels])


def test_grey_with_alpha():
    for dtype in (np.uint8, np.uint16):
        pixels = noise(9, 7, 2, dtype=dtype)
        WRITERS["png"]("a", pixels)
        tifffile.imwrite("b", pixels, photometric="minisblack", extrasamples=["unassalpha"])
        check("a", [pixels[..., 0]])
        check("b", [pixels[..., 0]])


@pytest.mark.parametrize("kind", ["png", "bmp", "tiff"])
def test_palettes_and_bilevel_images_give_what_is_seen(kind):
    colour = Image.fromarray(noise(9, 7, 3)).quantize(20)
    grey = Image.fromarray(noise(9, 7)).convert("RGB").quantize(20)
    for image, mode in (colour, "RGB"), (grey, "L"), (grey.convert("1"), "L"):
        image.save("image", kind)
        check("image", [np.asarray(image.convert(mode))])


def test_tiff_layouts():
    pixels = noise(9, 7, 3)
    tifffile.imwrite("planes", np.moveaxis(pixels, 2, 0), photometric="rgb", planarconfig=2)
    check("planes", [pixels])
    tifffile.imwrite("negative", pixels[..., 0], photometric="miniswhite")
    check("negative", [255 - pixels[..., 0]])
    with tifffile.TiffWriter("thumbnail") as file:
        file.write(pixels)
        file.write(pixels[::2, ::2], subfiletype=1)
    check("thumbnail", [pixels])
    tifffile.imwrite("bands", noise(9, 7, 5), photometric="minisblack", planarconfig="contig")
    with pytest.raises(InputError, match="bands: it has 5 bands"):
        open_images("bands")
    tifffile.imwrite("bands", noise(9, 7, 5), photometric="rgb", extrasamples=[0, 0])
    with pytest.raises(InputError, match="bands: it has 5 bands"):
        open_images("bands")


@pytest.mark.parametrize("dialect", ["imagej", "ome"])
def test_channels_are_never_shuffled_among_frames(dialect):
    tifffile.imwrite("stack", noise(5, 2, 9, 7), metadata={"axes": "ZCYX"}, **{dialect: True})
    with pytest.raises(InputError, match="stack with several channels"):
        open_images("stack")
    colour = noise(5, 9, 7, 3)
    tifffile.imwrite("stack", colour, metadata={"axes": "ZYXS"}, **{dialect: True})
    check("stack", colour)


@pytest.mark.parametrize("options", [{}, {"compression": "zlib"}, {"truncate": True}])
@pytest.mark.parametrize("imagej", [False, True])
def test_tiff_stacks_and_their_truncation(options, imagej):
    stack = noise(5, 40, 30, dtype=np.float32) / 7
    tifffile.imwrite("stack", stack, imagej=imagej, **options)
    check("stack", stack)
    assert open_images("stack")[1].name == "stack page 2"
    whole = Path("stack").read_bytes()
    for length in range(10, len(whole) - 50, 397):
        Path("cut").write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"^cut"):
            open_images("cut")


def test_array_stacks_are_mapped():
    stack = noise(5, 9, 7, dtype=np.int32)
    for stored in stack, np.asfortranarray(stack), stack.astype(">i4"):
        np.save("stack.npy", stored)
        check("stack.npy", stack)
    np.lib.format.open_memmap("vast.npy", "w+", np.uint8, (50_000, 50_000))[-1, -1] = 7
    (frame,) = open_images("vast.npy")
    assert frame[-1:][0, -1] == 7
    assert len(pickle.dumps(frame)) < 1000


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["jpeg", "png"])
def test_photographs_are_turned_upright(orientation, kind):
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(noise(9, 7, 3)).save("photo", kind, exif=exif)
    with Image.open("photo") as photo:
        upright = np.asarray(ImageOps.exif_transpose(photo))
    check("photo", [upright])
    check("photo", [upright[1:7, 2:6]], region=Region(2, 1, 4, 6))


def test_grey_is_luma_at_the_same_depth():
    pixels = noise(300, 400, 3)
    np.save("a.npy", pixels)
    check("a.npy", [np.asarray(Image.fromarray(pixels).convert("L"))], grey=True)
    for dtype in np.uint16, np.int32, np.float32:
        grey = noise(9, 7, dtype=dtype)
        np.save("a.npy", np.dstack([grey] * 3))
        check("a.npy", [grey], grey=True)


def test_a_folder_is_read_in_natural_order_without_stray_files():
    for name in "f10.png", "F2.PNG", "f1", "._f1.png":
        Image.new("L", (4, 4)).save(name, "png")
    Path("BMW.txt").write_text("BMW parts, photographed in May")
    Path("Thumbs.db").write_bytes(b"\xd0\xcf\x11\xe0")
    Path("older").mkdir()
    assert [frame.name for frame in open_images(".")] == ["f1", "F2.PNG", "f10.png"]
    with pytest.raises(InputError, match="older: it holds no images"):
        open_images("older")
    Image.new("I;16", (4, 4)).save("f3.png")
    with pytest.raises(InputError, match=r"is 8-bit but f3\.png is 16-bit"):
        open_images(".")
    Path("f3.png").write_bytes(b"")
    with pytest.raises(InputError, match=r"f3\.png: this is not a PNG"):
        open_images(".")


@pytest.mark.parametrize("kind", ["png", "jpeg", "bmp", "tiff", "deep png", "npy"])
def test_truncated_files_are_refused_by_name(kind):
    if kind == "npy":
        np.save("a.npy", noise(60, 60))
    elif kind == "deep png":
        WRITERS["png"]("a.npy", noise(60, 60, 3, dtype=np.uint16))
    else:
        Image.fromarray(noise(60, 60)).save("a.npy", kind)
    whole = Path("a.npy").read_bytes()
    for length in 20, 100, len(whole) // 2, len(whole) - 100:
        Path("cut").write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"^cut: "):
            read_image("cut")


def test_a_png_with_one_bad_byte_is_refused():
    spoiled = bytearray(imagecodecs.png_encode(noise(60, 60)))
    spoiled[2000] ^= 1
    Path("a.png").write_bytes(spoiled)
    with pytest.raises(InputError, match="damaged"):
        read_image("a.png")


def test_an_absurd_size_is_refused_from_the_header():
    whole = imagecodecs.png_encode(noise(4, 4))
    header = b"IHDR" + struct.pack(">II", 100_000, 100_000) + whole[24:29]
    Path("bomb").write_bytes(whole[:12] + header + zlib.crc32(header).to_bytes(4) + whole[33:])
    with pytest.raises(InputError, match="bomb: 100000x100000 pixels"):
        open_images("bomb")


@pytest.mark.parametrize(
    "array", [np.zeros(5), np.zeros((0, 5)), np.zeros((2, 2), complex), np.full((2, 2), None)]
)
def test_arrays_that_are_not_images(array):
    np.save("a.npy", array)
    with pytest.raises(InputError, match=r"^a\.npy: "):
        open_images("a.npy")


def test_regions_must_fit():
    np.save("a.npy", noise(9, 7))
    with pytest.raises(InputError, match="region 1,0,7,9 does not fit in an image 7 wide"):
        open_images("a.npy", region=Region.parse("1, 0, 7, 9"))
    for text in "1,2,3", "0,0,0,5", "-1,0,5,5", "a,b,c,d":
        with pytest.raises(InputError, match="region"):
            Region.parse(text)


def test_decoders_are_imported_only_when_needed():
    np.save("a.npy", noise(9, 7))
    code = (
        "import sys; from etalonic.io.images import read_image; read_image('a.npy');"
        "assert not {'PIL', 'tifffile', 'imagecodecs'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_small_read_holds_neither_the_file_nor_the_rest_of_the_image():
    pixels = noise(90, 70)
    np.save("mapped.npy", pixels)
    WRITERS["png"]("packed.png", pixels)
    for name in "mapped.npy", "packed.png":
        assert open_images(name, region=Region(1, 2, 3, 4))[0][:].flags.owndata


def test_pickled_windows_of_one_image_share_its_decoding():
    WRITERS["png"]("image.png", pixels := noise(9, 7))
    (frame,) = open_images("image.png")
    pickle.loads(pickle.dumps(frame))[:2]
    Path("image.png").unlink()
    assert_array_equal(pickle.loads(pickle.dumps(frame))[2:], pixels[2:])
