"""BERT fine-tuned on the treebank. It labels plain text, from which the shipped CRFs learn."""

import random
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from transformers import AutoTokenizer, BertForTokenClassification

from qiaopin.data.language import _
from qiaopin.data.progress import Progress
from qiaopin.data.treebanks import Sentence
from qiaopin.lm.tagging.tag_set import TAGS, possible_tags

BASE_MODEL = "google-bert/bert-base-chinese"
LAYERS = 8  # of 12; words and tags are settled low in the stack
FROZEN_LAYERS = 1
EPOCHS = 3
LEARNING_RATE = 1.2e-4
WARM_UP_SHARE = 0.06
TRAINING_BATCH = 640  # characters
LABELLING_BATCH = 2048

# A character's outputs: whether it starts a word, whether it ends one, then its word's tag.
_STARTS, _ENDS, _FIRST_TAG = 0, 1, 2


def train_teacher(sentences: Sequence[Sentence], folder: Path, progress: Progress) -> None:
    torch.manual_seed(0)
    model = BertForTokenClassification.from_pretrained(
        BASE_MODEL,
        num_hidden_layers=LAYERS,
        num_labels=_FIRST_TAG + len(TAGS),
        attention_probs_dropout_prob=0.0,
        hidden_dropout_prob=0.0,
        classifier_dropout=0.1,
    ).train()
    for frozen in (model.bert.embeddings, *model.bert.encoder.layer[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    groups = [
        {"params": [weight for weight in model.bert.parameters() if weight.requires_grad]},
        {"params": model.classifier.parameters(), "lr": 10 * LEARNING_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, LEARNING_RATE, fused=True)
    texts = ["".join(word for word, _tag in sentence) for sentence in sentences]
    chance = random.Random(0)
    batches = []
    for _epoch in range(EPOCHS):
        order = sorted(range(len(texts)), key=lambda row: len(texts[row]) + 4 * chance.random())
        epoch = list(_batches(texts, order, TRAINING_BATCH))
        batches += chance.sample(epoch, len(epoch))
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser,
        lambda step: min((step + 1) / (WARM_UP_SHARE * len(batches)), 1 - step / len(batches)),
    )
    for step, batch in enumerate(batches):
        with torch.autocast("cpu", torch.bfloat16):
            outputs = _outputs(model, [texts[row] for row in batch])
        _loss(torch.cat(outputs), [sentences[row] for row in batch]).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        progress(_("Fine-tuning the teacher"), step + 1, len(batches))
    model.save_pretrained(folder)


def load_teacher(folder: Path) -> Any:
    return BertForTokenClassification.from_pretrained(folder).eval().to(torch.bfloat16)


def label(model: Any, texts: Sequence[str]) -> Iterator[Sentence]:
    """The words and tags of each text, shortest text first. A space always ends a word."""
    order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
    for batch in _batches(texts, order, LABELLING_BATCH):
        with torch.inference_mode():
            outputs = _outputs(model, [_as_in_treebank(texts[row]) for row in batch])
        for row, output in zip(batch, outputs, strict=True):
            yield _sentence(texts[row].split(), output.numpy())


def _as_in_treebank(text: str) -> str:
    """With no spaces, and with a full stop, or the last word of a chat line would pass for one."""
    text = "".join(text.split())
    return f"{text}。" if text[-1].isalnum() else text


def _sentence(pieces: list[str], output: Any) -> Sentence:
    text = "".join(pieces)
    output = output[: len(text)]
    is_cut = [True, *(output[:-1, _ENDS] + output[1:, _STARTS] > 0), True]
    offset = 0
    for piece in pieces:
        offset += len(piece)
        is_cut[offset] = True
    cuts = [offset for offset, cut in enumerate(is_cut) if cut]
    return [
        (text[start:end], TAGS[output[start:end, _FIRST_TAG:].sum(0).argmax()])
        for start, end in pairwise(cuts)
    ]


def _batches(texts: Sequence[str], order: list[int], characters: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for row in order:
        batch.append(row)
        if len(batch) * len(texts[row]) >= characters:
            yield batch
            batch = []
    if batch:
        yield batch


@cache
def _vocabulary() -> dict[str, int]:
    # BERT has no curly quotes, dashes or ellipsis.
    vocabulary = dict(AutoTokenizer.from_pretrained(BASE_MODEL).get_vocab())
    stand_ins = zip("“”‘’—…", "「」『』-.", strict=True)
    return vocabulary | {mark: vocabulary[known] for mark, known in stand_ins}


@cache
def _token_id(character: str) -> int:
    vocabulary = _vocabulary()
    forms = (character.lower(), unicodedata.normalize("NFKD", character.lower())[0], "[UNK]")
    return next(vocabulary[form] for form in forms if form in vocabulary)


def _outputs(model: Any, texts: list[str]) -> list[Any]:
    """For each text, a row of outputs for each character."""
    opening, closing = _vocabulary()["[CLS]"], _vocabulary()["[SEP]"]
    rows = [torch.tensor([opening, *map(_token_id, text), closing]) for text in texts]
    tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
    logits = model(input_ids=tokens, attention_mask=tokens > 0).logits.float()
    return [row[1 : len(text) + 1] for row, text in zip(logits, texts, strict=True)]


def _loss(outputs: Any, sentences: list[Sentence]) -> Any:
    edges, allowed = [], []
    for sentence in sentences:
        for word, tag in sentence:
            edges += [(place == 0, place == len(word) - 1) for place in range(len(word))]
            possible = possible_tags(word, tag)
            allowed += [[name in possible for name in TAGS]] * len(word)
    boundary_loss = torch.nn.functional.binary_cross_entropy_with_logits(
        outputs[:, :_FIRST_TAG], torch.tensor(edges).float(), reduction="sum"
    )
    tag_odds = outputs[:, _FIRST_TAG:].log_softmax(1).masked_fill(~torch.tensor(allowed), -1e4)
    return (boundary_loss - tag_odds.logsumexp(1).sum()) / TRAINING_BATCH
