"""The server's peak memory under the largest pictures that it accepts, against its peak after a small one.

It reads the peak from /proc, so it needs Linux.
"""

import io
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
from PIL import Image

from benchmarks.record import record

LARGEST = (11_900, 10_000)
SERVE = [sys.executable, "-c", "from tictac.app.cli import main; main()", "serve", "--port", "0"]


def picture(size: tuple[int, int], mode: str, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    Image.new(mode, size).save(file, kind, **options)
    return file.getvalue()


def main() -> None:
    loads = {
        "a small picture": [picture((640, 480), "RGB", "PNG")],
        "24 uploads of 50 MB": [picture((4080, 4080), "RGB", "BMP")] * 24,
        "3 PNGs of 119 megapixels": [picture(LARGEST, "RGBA", "PNG", compress_level=1)] * 3,
        "3 such progressive JPEGs": [picture(LARGEST, "CMYK", "JPEG", progressive=True)] * 3,
        "3 such TIFFs": [picture(LARGEST, "RGBA", "TIFF", compression="tiff_lzw", strip_size=2**30)] * 3,
        "3 WebPs of 70 megapixels": [picture((10_000, 7000), "RGBA", "WEBP", lossless=True, method=0)] * 3,
        "3 such AVIFs": [picture((10_000, 7000), "RGBA", "AVIF", speed=10, subsampling="4:4:4")] * 3,
    }
    with subprocess.Popen(SERVE, stdout=subprocess.PIPE, text=True) as server, ThreadPoolExecutor(24) as pool:
        address, peaks = re.search(r"http://\S+/", server.stdout.readline())[0], []

        def upload(data: bytes) -> int:
            return httpx.post(f"{address}api/read", content=data, timeout=600, trust_env=False).status_code

        try:
            for name, uploads in loads.items():
                statuses = set(pool.map(upload, uploads))
                peaks.append(int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]))
                print(f"After {name:26} {peaks[-1] / 1000:6,.0f} MB {peaks[-1] / peaks[0]:5.1f} times   {statuses}")
        finally:
            server.terminate()
    record("server_memory", [{"after": name, "peak_mb": peak / 1000} for name, peak in zip(loads, peaks, strict=True)])


if __name__ == "__main__":
    main()
