"""How a character is read when it is a word by itself, or a surname."""

from typing import NamedTuple

from qiaopin.lm.tagging.tag_set import TAGS


class Rule(NamedTuple):
    """It holds if the character has one of `tags`, follows one of `after` and precedes one of
    `before`. A neighbour is named by its tag or its text, and an empty list allows any."""

    reading: str
    tags: str = ""
    after: str = ""
    before: str = ""


_DEGREE = "很 太 更 最 较 挺 真 好 多 超 越 不 这么 那么 非常 特别 比较 有点 十分"
_COUNT = "m 这 那 每 哪 几 该 各 此 第 上 下 某"
_SUBJECT = "r 就 还 也 都 可 总 非 必须 可能 一定 恐怕 肯定 不 那 先 又 才"
_DEBT = "钱 款 债 贷 贷款 书 给 回 回去 回来 清 房贷 了"

# The first rule that holds wins. If none does, the character keeps its usual reading.
RULES = {
    "地": [
        Rule("dì", after=f"{_COUNT} q p 的 一 两"),
        Rule("de", "u"),
        Rule("de", after="a d", before="v p d"),
    ],
    "得": [
        Rule("dé", before="了 过 到 出 奖 分"),
        Rule("dé", after="不", before="v p"),
        Rule("děi", after=_SUBJECT, before="v p d a r"),
        Rule("de", after="v a"),
        Rule("děi", before="v p d"),
        Rule("de", "u"),
    ],
    "长": [
        Rule("cháng", after=_DEGREE),
        Rule("zhǎng", before="得 了 着 出 大 高 胖 满 成 在 到 个 肉 痘 草 这样 什么 啥 见识"),
        Rule("cháng", before="m 约 达 度 为"),
        Rule("zhǎng", "v", after="r d v"),
        Rule("zhǎng", "n", after="n nt"),
    ],
    "行": [
        Rule("háng", "q"),
        Rule("háng", after="m 每 各 哪 该 本 我 同"),
        Rule("háng", "n", after="这 那 n"),
    ],
    "重": [Rule("zhòng", after=_DEGREE), Rule("chóng", "d q"), Rule("chóng", before="v")],
    "还": [
        Rule("huán", before=_DEBT),
        Rule("huán", after="没 没有 不 未 要 再 会 去 来 已 已经 按时", before="w y r n m"),
        Rule("huán", "v", before="w y r n m 的"),
    ],
    "为": [
        Rule(
            "wéi", after="成 作 称 认 视 变 改 分 名 定 列 选 评 誉 较 最 更 极 尤 颇 约 身 转 沦"
        ),
        Rule("wéi", before="主 准 止 例 由 荣 期"),
        Rule("wéi", "v"),
    ],
    "只": [Rule("zhī", "q"), Rule("zhī", after="m 每 哪")],
    "都": [Rule("dū", "n ns")],
    "着": [
        Rule("zháo", after="不 睡 没"),
        Rule("zháo", before="火 凉 了 迷"),
        Rule("zhe", "u"),
        Rule("zhe", after="v a p"),
    ],
    "了": [Rule("liǎo", "v", after="不 得"), Rule("liǎo", after="不", before="v n r m")],
    "过": [Rule("guo", "u")],
    "种": [Rule("zhǒng", after=_COUNT), Rule("zhòng", "v"), Rule("zhòng", before="了 着 树 菜 花")],
    "数": [Rule("shǔ", "v"), Rule("shǔ", before="了 着 一下 不")],
    "干": [
        Rule("gān", "a"),
        Rule("gān", after="很 太 更 最 较 挺 非常 特别 比较 有点 晒 擦 吹 烘 晾 烧 喝 沥 拧 变"),
    ],
    "教": [Rule("jiāo", "v")],
    "倒": [
        Rule("dào", before="水 茶 酒 垃圾 入 进 掉 杯 点 车 是 也 过来 着"),
        Rule("dào", "d"),
        Rule("dǎo"),
    ],
    "弹": [Rule("tán", "v")],
    "调": [Rule("diào", before="到 往 任 走 来 去 入 回"), Rule("tiáo", "v")],
    "传": [Rule("zhuàn", "n")],
    "背": [Rule("bēi", "v", before="着 起 上 包 书包 锅 r")],
    "藏": [Rule("zàng", "ns nz")],
    "处": [Rule("chǔ", "v")],
    "量": [Rule("liáng", "v")],
    "空": [Rule("kòng", after="有 没 没有 抽 得 填")],
    "差": [Rule("chā", "n")],
    "假": [Rule("jià", after="请 放 休 q 天 个 的", before="w y 了 v d")],
    "觉": [Rule("jiào", after="睡 一 个 了 着 好 过")],
    "中": [
        Rule("zhòng", before="奖 毒 枪 计 招"),
        Rule("zhòng", "v", before="了"),
        Rule("zhòng", after="猜 击 射 选 打 考 说"),
    ],
    "称": [Rule("chèng", after="杆")],
    "盛": [Rule("chéng", "v")],
    "应": [Rule("yìng", "p"), Rule("yìng", before="了 邀")],
    "将": [Rule("jiàng", "n")],
    "切": [Rule("qiē", "v")],
    "转": [Rule("zhuàn", before="圈 转 了 一圈 来转去")],
    "卷": [Rule("juàn", "q n")],
    "系": [Rule("jì", before="鞋带 领带 安全带 好 上 紧")],
    "兴": [Rule("xīng", "v")],
    "曲": [Rule("qǔ", "n q")],
    "发": [Rule("fà", "n", after="a")],
    "薄": [Rule("báo")],
    "当": [Rule("dàng", before="成 作 做")],
    "挑": [Rule("tiǎo", before="起 明")],
    "缝": [Rule("féng", "v"), Rule("fèng")],
    "钉": [Rule("dìng", "v")],
    "扇": [Rule("shān", "v")],
    "担": [Rule("dàn", "q n"), Rule("dān")],
    "吐": [Rule("tù", before="了 血")],
    "铺": [Rule("pū", "v"), Rule("pù")],
    "散": [Rule("sǎn", "a")],
    "磨": [Rule("mò", "n")],
    "奔": [Rule("bèn", before="着 向")],
    "载": [Rule("zǎi", "q")],
    "待": [Rule("dāi", before="在 着 了 过 m 一会儿")],
    "划": [Rule("huá", before="船 破 伤 了 过 开")],
    "炸": [Rule("zhá", before="至 鸡 鱼 薯条 一下 熟")],
    "啊": [Rule("a", after="v a n r y u d q")],
}

SURNAMES = {
    row[0]: row[1:]
    for row in """
        曾zēng 单shàn 解xiè 仇qiú 区ōu 查zhā 朴piáo 任rén 华huà 乐yuè 盖gě 缪miào 纪jǐ 翟zhái 覃qín
        种chóng 繁pó 召shào 燕yān 应yīng 宁nìng 葛gě 卜bǔ 沈shěn 秘bì 折shé 员yùn 句gōu 冼xiǎn 隗wěi
        尉wèi 曲qū 过guō 都dū 那nā 能nài 阚kàn 薄bó 柏bǎi 相xiàng
    """.split()  # noqa: SIM905
}
_TITLES = "先生 女士 小姐 老师 教授 医生 大夫 同学 同志 经理 总 主任 师傅 律师 警官 某 氏 阿姨"


def all_rules() -> dict[str, list[Rule]]:
    """A surname's rules come first. The very first also holds for a whole name, such as 单田芳."""
    not_a_name = " ".join(tag for tag in TAGS if tag != "nr")
    return RULES | {
        character: [
            Rule(reading, "nr", after=not_a_name),
            Rule(reading, after="姓"),
            Rule(reading, "n ns nz a", before=_TITLES),
            *RULES.get(character, ()),
        ]
        for character, reading in SURNAMES.items()
    }
