"""Image-text models of a few kilobytes, laid out as the published SigLIP is."""

import json

import numpy as np
from safetensors.numpy import save_file

WIDTH, TOKENS = 16, 64
_SIZES = {
    "hidden_size": WIDTH,
    "intermediate_size": 4 * WIDTH,
    "num_attention_heads": 2,
    "num_hidden_layers": 6,
}
LIGHT, DARK = ["pale", "light", "fair", "blond"], ["dark", "black", "brown"]
WORDS = ["<pad>", "<eos>", "<unk>", "face", "blank", *LIGHT, *DARK]
CONFIG = {
    "model_type": "siglip",
    "vision_config": _SIZES | {"patch_size": 28},
    "text_config": _SIZES | {"vocab_size": len(WORDS)},
}
_END, _TEXT = (
    {"SpecialToken": {"id": "<eos>", "type_id": 0}},
    {"Sequence": {"id": "A", "type_id": 0}},
)
_TOKENIZER = {
    "version": "1.0",
    "padding": {
        "strategy": {"Fixed": TOKENS},
        "direction": "Right",
        "pad_to_multiple_of": None,
        "pad_id": 0,
        "pad_type_id": 0,
        "pad_token": "<pad>",
    },
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "post_processor": {
        "type": "TemplateProcessing",
        "single": [_TEXT, _END],
        "pair": [_TEXT, _END, {"Sequence": {"id": "B", "type_id": 1}}],
        "special_tokens": {"<eos>": {"id": "<eos>", "ids": [1], "tokens": ["<eos>"]}},
    },
    "model": {
        "type": "WordLevel",
        "vocab": {word: id for id, word in enumerate(WORDS)},
        "unk_token": "<unk>",
    },
}
_SQUARE, _NORM = (WIDTH, WIDTH), (WIDTH,)
_TOKEN_TABLE = "text_model.embeddings.token_embedding.weight"
_PATCHES = "vision_model.embeddings.patch_embedding"
_POOLING = "vision_model.head.attention"


def _shapes():
    mlp = {"mlp.fc1": (4 * WIDTH, WIDTH), "mlp.fc2": (WIDTH, 4 * WIDTH)}
    block = {f"self_attn.{name}_proj": _SQUARE for name in ("q", "k", "v", "out")}
    block |= {"layer_norm1": _NORM, "layer_norm2": _NORM} | mlp
    head = {"attention.out_proj": _SQUARE, "layernorm": _NORM} | mlp
    affine = {
        **{
            f"{tower}_model.encoder.layers.{index}.{name}": shape
            for tower in ("vision", "text")
            for index in range(_SIZES["num_hidden_layers"])
            for name, shape in block.items()
        },
        **{f"vision_model.head.{name}": shape for name, shape in head.items()},
        _PATCHES: (WIDTH, 3, 28, 28),
        "vision_model.post_layernorm": _NORM,
        "text_model.final_layer_norm": _NORM,
        "text_model.head": _SQUARE,
    }
    shapes = {
        "vision_model.embeddings.position_embedding.weight": (64, WIDTH),
        "text_model.embeddings.position_embedding.weight": (TOKENS, WIDTH),
        _TOKEN_TABLE: (len(WORDS), WIDTH),
        "vision_model.head.probe": (1, 1, WIDTH),
        f"{_POOLING}.in_proj_weight": (3 * WIDTH, WIDTH),
        f"{_POOLING}.in_proj_bias": (3 * WIDTH,),
    }
    for name, shape in affine.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    return shapes


def random_weights():
    # The one generator whose stream NumPy promises never to change.
    rng = np.random.RandomState(0)
    return {
        name: rng.normal(0, np.prod(shape[1:]) ** -0.5 if shape[1:] else 0.7, shape).astype("f")
        for name, shape in _shapes().items()
    }


def sighted_weights():
    """Set by hand. It sees how light a picture is, and takes a green one to be blank."""
    weights = {
        name: np.full(shape, "norm" in name and name.endswith("weight"), "f")
        for name, shape in _shapes().items()
    }
    same = np.eye(WIDTH)
    # Directions that a layer norm only scales.
    face, light, blank, other = (same[::2] - same[1::2])[:4]
    weights[f"{_PATCHES}.bias"][:] = face
    by_colour = np.outer(light, [1, 1, 1]) / 3 + np.outer(blank, [-2, 4, -2])
    weights[f"{_PATCHES}.weight"][:] = by_colour[..., None, None] / 28**2
    meanings = {"face": face, "blank": blank} | dict.fromkeys(LIGHT, light)
    for word, meaning in (meanings | dict.fromkeys(DARK, -light)).items():
        weights[_TOKEN_TABLE][WORDS.index(word)] = meaning
    # With no query, attention is a plain mean: of the patches, and of the words.
    weights[f"{_POOLING}.in_proj_weight"][-WIDTH:] = same
    mixing = "text_model.encoder.layers.0.self_attn"
    for name in (f"{_POOLING}.out_proj", f"{mixing}.v_proj", f"{mixing}.out_proj"):
        weights[f"{name}.weight"][:] = same
    weights["text_model.head.weight"][:] = same
    weights["text_model.head.bias"][:] = other
    return weights


def save(folder, weights):
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(CONFIG))
    (folder / "tokenizer.json").write_text(json.dumps(_TOKENIZER))
    save_file(weights, folder / "model.safetensors")
    return str(folder)


def pattern():
    """Pixels of shape (224, 224, 3)."""
    down, across = np.mgrid[:224, :224]
    waves = np.stack([down / 9, across / 23, np.hypot(down - 90, across - 120) / 6], axis=2)
    return (128 + 120 * np.sin(waves)).astype(np.uint8)
