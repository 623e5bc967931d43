"""Writes a small llama model with seeded weights, which llama.cpp's programs can run."""
import random
import string
import struct
from pathlib import Path

N_EMBD, N_FF, N_HEAD, N_HEAD_KV, N_LAYER, ALIGNMENT = 128, 192, 4, 2, 2, 32
UINT32, INT32, FLOAT32, STRING, ARRAY = 4, 5, 6, 8, 9
NORMAL, UNKNOWN, CONTROL, BYTE = 1, 2, 3, 6

Value = int | float | str | list[int] | list[float] | list[str]


def encode(value: Value, in_array: bool = False) -> tuple[int, bytes]:
    if isinstance(value, list):
        items = [encode(item, True) for item in value]
        return ARRAY, struct.pack("<IQ", items[0][0], len(items)) + b"".join(data for _, data in items)
    if isinstance(value, str):
        return STRING, struct.pack("<Q", len(value.encode())) + value.encode()
    return (FLOAT32, struct.pack("<f", value)) if isinstance(value, float) else (INT32 if in_array else UINT32, struct.pack("<I", value))


def write_model(path: Path) -> Path:
    tokens = ["<unk>", "<s>", "</s>", *(f"<0x{byte:02X}>" for byte in range(256))]
    words = ["\u2581", *string.ascii_lowercase]
    metadata: dict[str, Value] = {
        "general.architecture": "llama", "llama.context_length": 2048, "llama.embedding_length": N_EMBD, "llama.block_count": N_LAYER,
        "llama.feed_forward_length": N_FF, "llama.attention.head_count": N_HEAD, "llama.attention.head_count_kv": N_HEAD_KV,
        "llama.attention.layer_norm_rms_epsilon": 1e-5, "tokenizer.ggml.model": "llama", "tokenizer.ggml.tokens": tokens + words,
        "tokenizer.ggml.scores": [0.0] * len(tokens + words), "tokenizer.ggml.token_type": [UNKNOWN, CONTROL, CONTROL] + [BYTE] * 256 + [NORMAL] * len(words),
    }
    n_vocab, n_kv = len(tokens + words), N_EMBD // N_HEAD * N_HEAD_KV
    layer = {"attn_norm": [N_EMBD], "attn_q": [N_EMBD, N_EMBD], "attn_k": [N_EMBD, n_kv], "attn_v": [N_EMBD, n_kv], "attn_output": [N_EMBD, N_EMBD],
             "ffn_norm": [N_EMBD], "ffn_gate": [N_EMBD, N_FF], "ffn_up": [N_EMBD, N_FF], "ffn_down": [N_FF, N_EMBD]}
    shapes = {"token_embd": [N_EMBD, n_vocab], "output_norm": [N_EMBD], "output": [N_EMBD, n_vocab],
              **{f"blk.{i}.{name}": shape for i in range(N_LAYER) for name, shape in layer.items()}}
    header = b"GGUF" + struct.pack("<IQQ", 3, len(shapes), len(metadata))
    for key, value in metadata.items():
        kind, encoded = encode(value)
        header += encode(key)[1] + struct.pack("<I", kind) + encoded
    rng, data = random.Random(1), b""
    for name, shape in shapes.items():
        header += encode(f"{name}.weight")[1] + struct.pack(f"<I{len(shape)}QIQ", len(shape), *shape, 0, len(data))
        weights = [rng.gauss(0, 0.1) if len(shape) > 1 else 1.0 for _ in range(shape[0] * (shape[1:] or [1])[0])]
        if name == "output":  # so that it writes letters, and never broken UTF-8
            weights[:N_EMBD * len(tokens)] = [0.0] * (N_EMBD * len(tokens))
        data += struct.pack(f"<{len(weights)}f", *weights)
    path.write_bytes(header + bytes(-len(header) % ALIGNMENT) + data)
    return path
