"""The two towers of a SigLIP model, read from its published weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

SIDE = 224
# After the pooled vector, an embedding holds these means of patch tokens: the block that they
# leave, counted back from the last, and the part of the picture.
PATCH_MEANS = ((2, "whole"), (2, "middle"))
# What a published config.json leaves unsaid.
_USUAL = {"num_hidden_layers": 12, "num_attention_heads": 12}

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
    positions: Weights  # (tokens, width)
    blocks: list[Block]
    heads: int
    last_norm: Affine


@dataclass(frozen=True)
class ImageTower:
    patches: Affine  # (width, 3, patch, patch), taking pixels from 0 to 255
    transformer: Transformer
    # A block that pools the tokens: its one query is `probe`, and it has no first norm.
    pooling: Block
    probe: Weights  # (1, 1, width)


@dataclass(frozen=True)
class TextTower:
    transformer: Transformer
    head: Affine


def image_tower(config: dict[str, Any], read: Read) -> ImageTower:
    def part(name: str) -> Affine:
        return _affine(read, f"vision_model.{name}")

    weight, bias = part("embeddings.patch_embedding")
    transformer = _transformer(config["vision_config"], read, "vision_model", "post_layernorm")
    if len(transformer.positions) != (SIDE // weight.shape[-1]) ** 2:
        raise ValueError(f"it does not take pictures of {SIDE} × {SIDE}")
    attention = "vision_model.head.attention.in_proj"
    return ImageTower(
        # The model was trained on pixels from -1 to 1.
        patches=(weight / 127.5, bias - weight.sum(axis=(1, 2, 3))),
        transformer=transformer,
        pooling=Block(
            transformer.last_norm,
            (read(f"{attention}_weight"), read(f"{attention}_bias")),
            part("head.attention.out_proj"),
            part("head.layernorm"),
            part("head.mlp.fc1"),
            part("head.mlp.fc2"),
        ),
        probe=read("vision_model.head.probe"),
    )


def text_tower(config: dict[str, Any], read: Read) -> TextTower:
    transformer = _transformer(config["text_config"], read, "text_model", "final_layer_norm")
    return TextTower(transformer, _affine(read, "text_model.head"))


def mean_over(region: str, tokens: int) -> Weights:
    """Shares of shape (1, tokens). A booking photo has the face in the middle."""
    side = round(tokens**0.5)
    place = (np.arange(side) + 0.5) / side
    every, middle = np.ones(side), np.abs(place - 0.5) < 0.24
    rows, columns = {
        "whole": (every, every),
        "middle": (middle, middle),
        "top": (place < 0.3, every),
        "bottom": (place > 0.7, every),
    }[region]
    mask = np.outer(rows, columns).reshape(1, -1).astype(np.float32)
    return mask / mask.sum()


def _transformer(config: dict[str, Any], read: Read, tower: str, last_norm: str) -> Transformer:
    def block(index: int) -> Block:
        def part(name: str) -> Affine:
            return _affine(read, f"{tower}.encoder.layers.{index}.{name}")

        weights, biases = zip(*(part(f"self_attn.{each}_proj") for each in "qkv"), strict=True)
        return Block(
            part("layer_norm1"),
            (np.concatenate(weights), np.concatenate(biases)),
            part("self_attn.out_proj"),
            part("layer_norm2"),
            part("mlp.fc1"),
            part("mlp.fc2"),
        )

    sizes = _USUAL | config
    return Transformer(
        positions=read(f"{tower}.embeddings.position_embedding.weight"),
        blocks=[block(index) for index in range(sizes["num_hidden_layers"])],
        heads=sizes["num_attention_heads"],
        last_norm=_affine(read, f"{tower}.{last_norm}"),
    )


def _affine(read: Read, name: str) -> Affine:
    return read(f"{name}.weight"), read(f"{name}.bias")
