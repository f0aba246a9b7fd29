"""Transformers' side of `benchmarks.embedding`: a line of JSON in, and a line out.

It imports nothing of Mugbook, so that it can run in an environment of its own.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, PreTrainedTokenizerFast


def main(folder: Path) -> None:
    torch.set_num_threads(1)
    model = AutoModel.from_pretrained(folder, dtype=torch.float32).eval()
    tokenizer = PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="<pad>"
    )
    for request in map(json.loads, sys.stdin):
        started = time.process_time()
        if "photo" in request:
            with Image.open(request["photo"]) as picture:
                square = picture.convert("RGB").resize((224, 224), Image.Resampling.BILINEAR)
            pixels = torch.tensor(np.array(square)).permute(2, 0, 1)[None] / 127.5 - 1
            output = model.vision_model(pixel_values=pixels)
        else:
            ids = tokenizer.encode(request["text"].lower(), padding="max_length", max_length=64)
            output = model.text_model(input_ids=torch.tensor([ids]))
        seconds = time.process_time() - started
        reply = {"seconds": seconds, "vector": output.pooler_output[0].tolist()}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    with torch.inference_mode():
        main(Path(sys.argv[1]))
