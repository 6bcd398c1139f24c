"""Three sentences through each segmenter: an easy one, then two that can be cut in two ways."""

from qiaopin.ime.text.methods import SEGMENTER_TITLES, tool_for

for sentence in "上海浦东开发与法制建设同步", "研究生命的起源", "他们结合成分子":
    for method in SEGMENTER_TITLES:
        print(f"{method:<10}{'/'.join(tool_for(method).segment(sentence))}")
    print()
