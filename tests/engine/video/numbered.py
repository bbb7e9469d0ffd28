"""Test videos in which each frame shows its own number as black and white stripes. PyAV encodes them."""

from fractions import Fraction

import av
import numpy as np

BITS = 16


def write_numbered(
    path, seconds, *, rate=25, size=(320, 180), first=0, codec="libx264", created=None, noise=0, key_step_s=2
):
    """`noise` is the strength of a moving grain, which gives the decoder work."""
    width, height = size
    grain = np.random.default_rng(0).integers(0, noise + 1, (height, 2 * width), np.uint8)
    with av.open(str(path), "w") as file:
        if created:
            file.metadata["creation_time"] = created
        options = {"preset": "veryfast", "sc_threshold": "0"} if codec == "libx264" else {}
        if codec == "libx265":
            options = {"preset": "ultrafast", "x265-params": "log-level=none"}
        stream = file.add_stream(codec, Fraction(rate), options)
        stream.cctx.width, stream.cctx.height, stream.cctx.gop_size = width, height, round(key_step_s * rate)
        for index in range(round(seconds * rate)):
            stripes = np.repeat((first + index) >> np.arange(BITS) & 1, width // BITS).astype(np.uint8) * 190
            picture = stripes + grain[:, 3 * index % width :][:, :width]
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "gray")))
        file.mux(stream.encode())
    return path


def number_of(image):
    """Of a QImage."""
    middles = [int((bit + 0.5) * image.width() / BITS) for bit in range(BITS)]
    return sum(
        (image.pixelColor(x, image.height() // 2).lightness() > 128) << bit for bit, x in enumerate(middles)
    )
