"""A small, fixed typing model, so that retraining the shipped one cannot break a scenario."""

from qiaopin.lm.ngram.training import Part, Recipe, train_ngrams
from qiaopin.lm.ngram.word_list import words_of_dictionary

DICTIONARY = """
你 ni|拟 ni|泥 ni|尼 ni|逆 ni|腻 ni|妮 ni|好 hao|号 hao|你好 ni'hao|吗 ma|妈 ma|我 wo|们 men
门 men|我们 wo'men|的 de|得 de|德 de|地 di|是 shi|市 shi|事 shi|世界 shi'jie|师姐 shi'jie
时间 shi'jian|实践 shi'jian|和平 he'ping|和 he|先 xian|现 xian|西 xi|安 an|西安 xi'an
现在 xian'zai|在 zai|再 zai|再见 zai'jian|机场 ji'chang|方案 fang'an|反感 fan'gan|方 fang|反 fan
感 gan|这个 zhe'ge|很 hen|令人 ling'ren|中国 zhong'guo|中 zhong|国 guo|人民 ren'min|人 ren
北京 bei'jing|大学 da'xue|去 qu|想 xiang|他 ta|她 ta|女孩 nv'hai|策略 ce'lve|学校 xue'xiao
今天 jin'tian|天气 tian'qi|资源 zi'yuan|支援 zhi'yuan|南京 nan'jing|用 yong|写 xie|代码 dai'ma
头发 tou'fa|发展 fa'zhan|后 hou|啊 a|嗯 ng|那个 na'ge|妹妹 mei'mei|哥哥 ge'ge
"""
TEXT = """
你好！你好吗？你好，世界。世界和平。我们的学校很好。我们现在去北京。我想去西安。西安机场。
这个方案很好。这个方案很好。令人反感。中国人民。我们是中国人。北京大学。今天天气很好。再见！
我的时间。时间很好。他是我哥哥。他在北京。他很好。妹妹，她很好。妹妹，她在学校。哥哥，他很好。
我用资源写代码。那个女孩是我师姐。我先去。你的策略很好。
"""


def build_tiny_store(folder):
    dictionary, text, store = folder / "words.txt", folder / "text.txt", folder / "tiny.sqlite"
    dictionary.write_text(DICTIONARY.replace("|", "\n"), encoding="utf-8")
    text.write_text(TEXT, encoding="utf-8")
    train_ngrams(store, words_of_dictionary(dictionary, False), Recipe([Part([text], 1.0)]))
    return store
