"""The scorer as it is trained: bert-base-chinese, told the sound and the choices at each mask."""

import math
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional
from transformers import AutoTokenizer, BertForMaskedLM, logging

from qiaopin.data.errors import QiaopinError
from qiaopin.data.language import _
from qiaopin.data.syllables import SYLLABLE_IDS
from qiaopin.lm.scorer.example import Example
from qiaopin.lm.scorer.export import Trained
from qiaopin.lm.scorer.quantise import Inputs
from qiaopin.lm.scorer.question import (
    ANY_SOUND,
    FIRST_LETTER_SOUND,
    NO_SOUND,
    SPECIAL_TOKENS,
    encode,
    token_ids,
)

_MARKS = "，。、；：？！「」《》（）【】·-,.!?:;()%/~\"'0123456789abcdefghijklmnopqrstuvwxyz"
_SOUND_SCALE = 0.5  # of a sound's first embedding, the mean of its homophones'
_HINT_SCALE = 0.5  # the first weight of the n-grams' belief in a slot's embedding
_SLOT_LOSS_WEIGHT = 0.5

# Syllable -> its characters -> how common each is.
Homophones = Mapping[str, Mapping[str, float]]


class Network:
    def __init__(self, base: str, homophones: Homophones) -> None:
        vocabulary, bert = _pretrained(base)
        hanzi = sorted({character for row in homophones.values() for character in row})
        self.characters = "".join(c for c in (*_MARKS, *hanzi) if c in vocabulary)
        self._ids = token_ids(self.characters)
        self._device = device = "cuda" if torch.cuda.is_available() else "cpu"
        self._has_bfloat16 = _has_bfloat16(device)
        bert.to(device)
        kept = [vocabulary[token] for token in (*SPECIAL_TOKENS, *self.characters)]
        # Frozen: rare characters would never be seen, and so drift apart from the common ones.
        self._embeddings = bert.bert.embeddings.word_embeddings.weight.detach()[kept]
        bert.bert.embeddings.word_embeddings = torch.nn.Identity()
        shares = torch.tensor(_sound_shares(homophones, self._ids), device=device)
        self._fits = shares > 0
        centred = self._embeddings - self._embeddings.mean(0)
        sounds = _SOUND_SCALE * functional.normalize(shares, 1) @ centred
        self._heads = bert.config.num_attention_heads
        self.parts = torch.nn.ModuleDict(
            {
                "bert": bert.bert,
                "head": bert.cls.predictions.transform,
                "own": torch.nn.ParameterDict(
                    {
                        "sounds": sounds,
                        "hint_scale": torch.full_like(centred[0], _HINT_SCALE),
                        "output_bias": bert.cls.predictions.bias.detach()[kept],
                        "fusion": torch.tensor([0.6, 0.6], device=device),
                    }
                ),
            }
        )

    def trained(self, samples: Sequence[Example]) -> Trained:
        """The weights, and what each matrix is fed on `samples`."""
        sums: dict[str, tuple[Any, Any, int]] = {}

        @torch.autocast(self._device, enabled=False)  # type: ignore[untyped-decorator]
        def watch(name: str, _layer: Any, arguments: tuple[Any]) -> None:
            rows = arguments[0].float().flatten(end_dim=-2)
            products, peak, count = sums.get(name, (0, rows[0].abs(), 0))
            sums[name] = (
                products + rows.T @ rows,
                peak.maximum(rows.abs().amax(0)),
                count + len(rows),
            )

        hooks = [
            layer.register_forward_pre_hook(partial(watch, name))
            for name, layer in self.parts.named_modules()
            if isinstance(layer, torch.nn.Linear) and not name.endswith(("key", "value"))
        ]
        with torch.no_grad():
            ordered = sorted(samples, key=lambda example: len(example.question.text))
            for _length, batch in groupby(ordered, lambda example: len(example.question.text)):
                self.judge(list(batch))  # of one length, so that no padding is measured
        for hook in hooks:
            hook.remove()
        state = self.parts.state_dict() | {"embeddings": self._embeddings}
        return Trained(
            {name: tensor.cpu().numpy() for name, tensor in state.items()},
            {
                name: Inputs((products / count).cpu().numpy(), peak.cpu().numpy())
                for name, (products, peak, count) in sums.items()
            },
            self._heads,
            self.characters,
        )

    def judge(self, examples: Sequence[Example]) -> tuple[Any, list[Any]]:
        """The loss at the slots, and for each example the summed logits of each path."""
        own = self.parts["own"]
        inputs = [
            {name: torch.from_numpy(array).to(self._device) for name, array in encoded.items()}
            for encoded in (encode(example.question, self._ids) for example in examples)
        ]

        def padded(rows: list[Any], filler: float = 0) -> Any:
            return torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=filler)

        tokens = padded([row["tokens"] for row in inputs], -1)
        sounds = padded([row["sounds"] for row in inputs], NO_SOUND)
        hints = padded([row["hints"] @ self._embeddings[row["choices"]] for row in inputs])
        embedded = self._embeddings[tokens] + own["sounds"][sounds] + own["hint_scale"] * hints
        is_slot = sounds != NO_SOUND
        with torch.autocast(self._device, torch.bfloat16, enabled=self._has_bfloat16):
            states = self.parts["bert"](inputs_embeds=embedded, attention_mask=tokens >= 0)
            states = self.parts["head"](states.last_hidden_state[is_slot])
        logits = states.float() @ self._embeddings.T + own["output_bias"]
        meant = [self._ids.get(character, 0) for e in examples for character in e.meant]
        target = torch.tensor(meant, device=self._device)
        fits = self._fits[sounds[is_slot]].scatter(1, target[:, None], True)
        slot_loss = functional.cross_entropy(
            logits.masked_fill(~fits, -1e4), target, reduction="sum"
        )
        per_example = logits.split([len(example.meant) for example in examples])
        return slot_loss, [
            rows[row["owners"], row["choices"]][torch.tensor(example.choices)].sum(1)
            for rows, row, example in zip(per_example, inputs, examples, strict=True)
        ]

    def loss(self, examples: Sequence[Example]) -> Any:
        """Each slot should name its character, and the best path win once the n-grams are added."""
        slot_loss, logits = self.judge(examples)
        ngram_weight, neural_weight = self.parts["own"]["fusion"]
        total = _SLOT_LOSS_WEIGHT * slot_loss
        for example, neural in zip(examples, logits, strict=True):
            costs, errors = neural.new_tensor(example.costs), neural.new_tensor(example.errors)
            fused = (neural_weight * neural - ngram_weight * math.log(10) * costs).log_softmax(0)
            total = total - fused[errors == errors.min()].logsumexp(0)
        return total


def _has_bfloat16(device: str) -> bool:
    """Emulated, it is many times slower than full precision."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    abilities = torch.cpu.get_capabilities()
    return any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16", "bf16"))


def _pretrained(base: str) -> tuple[dict[str, int], Any]:
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        # Each example is seen once, so dropout would only slow learning.
        return AutoTokenizer.from_pretrained(base).get_vocab(), BertForMaskedLM.from_pretrained(
            base,
            attn_implementation="eager",  # three times quicker than the default on a CPU
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
    except (OSError, ValueError) as error:
        message = _("Cannot load the pretrained model {name}: {cause}")
        raise QiaopinError(message.format(name=base, cause=error)) from error


def _sound_shares(homophones: Homophones, ids: Mapping[str, int]) -> NDArray[np.float32]:
    shares = np.zeros((NO_SOUND + 1, len(SPECIAL_TOKENS) + len(ids)), np.float32)
    for syllable, row in homophones.items():
        sounds = [SYLLABLE_IDS[syllable], FIRST_LETTER_SOUND[syllable[0]], ANY_SOUND]
        for character, frequency in row.items():
            shares[sounds, ids.get(character, 0)] += frequency**0.5
    return shares
