"""Image models of each family with small random weights, laid out as the published ones are."""

import json

import numpy as np

WIDTH = 16
_SIZES = {"hidden_size": WIDTH, "num_attention_heads": 2, "num_hidden_layers": 6, "patch_size": 28}
CONFIGS = {
    "siglip": {"model_type": "siglip", "vision_config": _SIZES | {"intermediate_size": 4 * WIDTH}},
    "dinov2": {"model_type": "dinov2", **_SIZES, "image_size": 336},
}
_SQUARE, _UP, _DOWN, _NORM = (WIDTH, WIDTH), (4 * WIDTH, WIDTH), (WIDTH, 4 * WIDTH), (WIDTH,)


def weights_of(family):
    mlp = {"mlp.fc1": _UP, "mlp.fc2": _DOWN}
    if family == "siglip":
        layers, patches = "vision_model.encoder.layers", "vision_model.embeddings.patch_embedding"
        block = {f"self_attn.{name}_proj": _SQUARE for name in ("q", "k", "v", "out")}
        block |= {"layer_norm1": _NORM, "layer_norm2": _NORM} | mlp
        shapes = {"vision_model.embeddings.position_embedding.weight": (64, WIDTH)}
    else:
        layers, patches = "encoder.layer", "embeddings.patch_embeddings.projection"
        block = {f"attention.attention.{name}": _SQUARE for name in ("query", "key", "value")}
        block |= {"attention.output.dense": _SQUARE, "norm1": _NORM, "norm2": _NORM} | mlp
        shapes = {f"{layers}.{i}.layer_scale{n}.lambda1": _NORM for i in range(6) for n in (1, 2)}
        shapes["embeddings.cls_token"] = (1, 1, WIDTH)
        shapes["embeddings.position_embeddings"] = (1, 145, WIDTH)
    affine = {f"{layers}.{i}.{name}": shape for i in range(6) for name, shape in block.items()}
    for name, shape in (affine | {patches: (WIDTH, 3, 28, 28)}).items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    # The one generator whose stream NumPy promises never to change.
    rng = np.random.RandomState(0)
    return {
        name: rng.normal(0, np.prod(shape[1:]) ** -0.5 if shape[1:] else 0.7, shape).astype("f")
        for name, shape in shapes.items()
    }


def save(family, folder, save_file):
    folder.mkdir()
    (folder / "config.json").write_text(json.dumps(CONFIGS[family]))
    save_file(weights_of(family), folder / "model.safetensors")
    return str(folder)


def pattern():
    """Pixels of shape (224, 224, 3)."""
    down, across = np.mgrid[:224, :224]
    waves = np.stack([down / 9, across / 23, np.hypot(down - 90, across - 120) / 6], axis=2)
    return (128 + 120 * np.sin(waves)).astype(np.uint8)
