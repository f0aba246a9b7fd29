"""The families of vision transformer that Mugbook can run, read from their published weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIDE = 224

Weights = NDArray[np.float32]
Read = Callable[[str], Weights]
# A weight of shape (outputs, inputs), or (width,) for a layer norm, and its bias.
Affine = tuple[Weights, Weights]


@dataclass(frozen=True)
class Block:
    before_attention: Affine
    query_key_value: Affine
    after_attention: Affine
    before_hidden: Affine
    hidden: Affine
    after_hidden: Affine


@dataclass(frozen=True)
class Transformer:
    """Its tokens are `start` plus the patches, which come last and in reading order."""

    patches: Affine  # (width, 3, patch, patch), taking pixels from 0 to 255
    start: Weights  # (tokens, width)
    blocks: list[Block]
    heads: int
    gelu: str  # ONNX's name for the approximation that it was trained with
    pools: Weights  # (pools, tokens) the averages of tokens that make up the embedding


def siglip(config: dict[str, Any], read: Read) -> Transformer:
    """The last sixth of the blocks is left out: it serves captions, and predicted no better."""
    vision = {"num_hidden_layers": 12, "num_attention_heads": 12} | config["vision_config"]
    start = read("vision_model.embeddings.position_embedding.weight")

    def block(index: int) -> Block:
        def part(name: str) -> Affine:
            return _affine(read, f"vision_model.encoder.layers.{index}.{name}")

        return Block(
            part("layer_norm1"),
            _stacked([part(f"self_attn.{each}_proj") for each in "qkv"]),
            part("self_attn.out_proj"),
            part("layer_norm2"),
            part("mlp.fc1"),
            part("mlp.fc2"),
        )

    patches = _affine(read, "vision_model.embeddings.patch_embedding")
    patches = _on_raw_pixels(patches, mean=(0.5, 0.5, 0.5), spread=(0.5, 0.5, 0.5))
    side = SIDE // patches[0].shape[-1]
    return Transformer(
        patches=patches,
        start=_resampled(start, side),
        blocks=[block(index) for index in range(vision["num_hidden_layers"] * 5 // 6)],
        heads=vision["num_attention_heads"],
        gelu="tanh",
        pools=_pools(side)[:1],
    )


def dinov2(config: dict[str, Any], read: Read) -> Transformer:
    def block(index: int) -> Block:
        def part(name: str) -> Affine:
            return _affine(read, f"encoder.layer.{index}.{name}")

        def scaled(name: str, number: int) -> Affine:
            weight, bias = part(name)
            scale = read(f"encoder.layer.{index}.layer_scale{number}.lambda1")
            return weight * scale[:, None], bias * scale

        return Block(
            part("norm1"),
            _stacked([part(f"attention.attention.{each}") for each in ("query", "key", "value")]),
            scaled("attention.output.dense", 1),
            part("norm2"),
            part("mlp.fc1"),
            scaled("mlp.fc2", 2),
        )

    patches = _affine(read, "embeddings.patch_embeddings.projection")
    patches = _on_raw_pixels(patches, mean=(0.485, 0.456, 0.406), spread=(0.229, 0.224, 0.225))
    side, positions = SIDE // patches[0].shape[-1], read("embeddings.position_embeddings")[0]
    summary = read("embeddings.cls_token")[0] + positions[:1]
    return Transformer(
        patches=patches,
        start=np.vstack([summary, _resampled(positions[1:], side)]),
        blocks=[block(index) for index in range(config["num_hidden_layers"])],
        heads=config["num_attention_heads"],
        gelu="none",
        pools=np.pad(_pools(side), ((0, 0), (1, 0))),
    )


# By the `model_type` in a model's config.json.
FAMILIES = {"siglip": siglip, "dinov2": dinov2}


def _affine(read: Read, name: str) -> Affine:
    return read(f"{name}.weight"), read(f"{name}.bias")


def _stacked(parts: list[Affine]) -> Affine:
    weights, biases = zip(*parts, strict=True)
    return np.concatenate(weights), np.concatenate(biases)


def _on_raw_pixels(patches: Affine, *, mean: tuple, spread: tuple) -> Affine:
    """With the model's own scaling of each colour folded in, so that all take the same input."""
    centre, scale = np.array([mean, spread], dtype=np.float32)[..., None, None] * 255
    weight = patches[0] / scale
    return weight, patches[1] - (weight * centre).sum(axis=(1, 2, 3))


def _resampled(positions: Weights, side: int) -> Weights:
    """Position embeddings for a square grid of another size."""
    trained = round(len(positions) ** 0.5)
    planes = [
        Image.fromarray(plane).resize((side, side), Image.Resampling.BICUBIC)
        for plane in positions.T.reshape(-1, trained, trained)
    ]
    return np.array(planes).reshape(len(planes), -1).T


def _pools(side: int) -> Weights:
    """The whole picture, and its middle, where a booking photo has the face."""
    middle = np.abs(np.arange(side) + 0.5 - side / 2) < side / 4
    masks = np.array([np.ones(side**2), np.outer(middle, middle).ravel()], dtype=np.float32)
    return masks / masks.sum(axis=1, keepdims=True)
