"""Obscenities and slurs. They can be typed like any word, but are never volunteered."""

import re

_CHINESE = """
    [屄屌肏屎尿屁婊娼妓嫖淫奸贱骚艹屙蠢滚] 逼(?![近真迫]) [傻煞沙装牛二][比笔币吊叉缺]
    傻[子瓜蛋货帽狗] [他她你尼特]妈的? 妈[的蛋卖了] 尼玛 特么 [他你]娘 娘[的炮们] 你妹 你大爷
    奶奶的 [卧我握][槽操草靠日擦] [操草日干][你死蛋他她] 草泥马 鸡[巴吧婆] [几J]把 [王忘]八
    [混浑笨扯]蛋 混[账帐] 杂[种碎] 畜[生牲] 野种 龟[儿孙头] 狗[日娘东杂逼] [母走疯舔]狗
    [母肥蠢死]猪 崽子 去死 [该找]死 死[全妈] 白痴 [弱脑][智残瘫] 智障 废物 人渣 渣[男女] 败类
    [神精][经神]病 变态 [荡泼]妇 破鞋 [烂臭][货女男人] 卖[身国逼] 阴[茎道蒂唇毛] 阳具 [性口肛]交
    做爱 自慰 射精 精液 奶子 撸管 打[炮飞] 约炮 色情 乱伦 强暴 [黑洋]鬼 鬼子 尼[哥格]
    黑[奴皮猩蛆] 小日本 倭 棒子 阿三 支那 毛子 白皮 [绿穆][绿畜] 台巴 港灿 蛮[子夷] 乡巴佬
    土[包鳖] 外地[佬狗] 东亚病夫 人妖 基佬 [女男]拳 田园女 直男癌 [婚母]驴 蝻 蛆 [瘸瞎聋]子 残废
"""
_ENGLISH = r"""
    \w*(?:fuck|shit|cunt|bitch|nigg|whore|slut|fagg|porn|wank|asshole|bastard|retard|dildo)\w*
    (?:ass|arse|dick|cock|puss(?:y|ie)|tit|piss|twat|fag|dyke|chink|kike|spic|gook|coon|cum)(?:e?s|ed)?
    negro(?:es)? trann(?:y|ies) jap blowjob sb
"""
_RUDE = re.compile("|".join([*_CHINESE.split(), *(f"^{word}$" for word in _ENGLISH.split())]))


def is_rude(word: str, before: str = "") -> bool:
    """Whether `word` is rude, or finishes something rude that the text `before` it began."""
    text = before[-3:] + word
    start = len(text) - len(word)
    found = (_RUDE.match(text, place) for place in range(len(text)))
    return any(match and match.end() > start for match in found)
