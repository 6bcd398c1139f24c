"""The syllables of standard Mandarin. `ü` is written `v`, and only after l and n."""

import unicodedata

# Alphabetical; a syllable's id is its place here. Stores keep names, never these ids.
_NAMES = """
    a ai an ang ao ba bai ban bang bao bei ben beng bi bian biang biao bie bin bing bo bu ca
    cai can cang cao ce cei cen ceng cha chai chan chang chao che chen cheng chi chong chou
    chu chua chuai chuan chuang chui chun chuo ci cong cou cu cuan cui cun cuo da dai dan
    dang dao de dei den deng di dia dian diao die ding diu dong dou du duan dui dun duo e ei
    en eng er fa fan fang fei fen feng fiao fo fou fu ga gai gan gang gao ge gei gen geng
    gong gou gu gua guai guan guang gui gun guo ha hai han hang hao he hei hen heng hm hng
    hong hou hu hua huai huan huang hui hun huo ji jia jian jiang jiao jie jin jing jiong
    jiu ju juan jue jun ka kai kan kang kao ke kei ken keng kong kou ku kua kuai kuan kuang
    kui kun kuo la lai lan lang lao le lei leng li lia lian liang liao lie lin ling liu lo
    long lou lu luan lun luo lv lve m ma mai man mang mao me mei men meng mi mian miao mie
    min ming miu mo mou mu n na nai nan nang nao ne nei nen neng ng ni nia nian niang niao
    nie nin ning niu nong nou nu nuan nun nuo nv nve o ou pa pai pan pang pao pei pen peng
    pi pian piao pie pin ping po pou pu qi qia qian qiang qiao qie qin qing qiong qiu qu
    quan que qun ran rang rao re ren reng ri rong rou ru rua ruan rui run ruo sa sai san
    sang sao se sen seng sha shai shan shang shao she shei shen sheng shi shou shu shua
    shuai shuan shuang shui shun shuo si song sou su suan sui sun suo ta tai tan tang tao te
    tei teng ti tian tiao tie ting tong tou tu tuan tui tun tuo wa wai wan wang wei wen weng
    wo wu xi xia xian xiang xiao xie xin xing xiong xiu xu xuan xue xun ya yan yang yao ye
    yi yin ying yo yong you yu yuan yue yun za zai zan zang zao ze zei zen zeng zha zhai
    zhan zhang zhao zhe zhei zhen zheng zhi zhong zhou zhu zhua zhuai zhuan zhuang zhui zhun
    zhuo zi zong zou zu zuan zui zun zuo
"""
SYLLABLES = tuple(_NAMES.split())
SYLLABLE_IDS = {name: number for number, name in enumerate(SYLLABLES)}

# Syllables with no vowel. They look like abbreviations, which are far commoner.
INTERJECTIONS = frozenset({"hm", "hng", "m", "n", "ng"})

INITIALS = ("zh", "ch", "sh", *"bpmfdtnlgkhjqxrzcsyw")

Reading = tuple[str, ...]

_OTHER_SPELLINGS = {"lue": "lve", "nue": "nve"} | {
    name.replace("u", "v"): name for name in SYLLABLES if name[:2] in ("ju", "qu", "xu", "yu")
}


def split_syllable(name: str) -> tuple[str, str]:
    """Initial and final: ("zh", "ong"). The initial is empty for `an` and for interjections."""
    if name in INTERJECTIONS:
        return "", name
    initial = next((initial for initial in INITIALS if name.startswith(initial)), "")
    return initial, name[len(initial) :]


def standard_syllable(written: str) -> str | None:
    """The syllable that `Lüè`, `lue4`, `lu:e` or `lve` stands for, or None if there is none."""
    if written in SYLLABLE_IDS:
        return written
    letters = unicodedata.normalize("NFKD", written.lower())
    letters = letters.replace("u\u0308", "v").replace("u:", "v").rstrip("012345")
    name = "".join(letter for letter in letters if not unicodedata.combining(letter))
    name = _OTHER_SPELLINGS.get(name, name)
    return name if name in SYLLABLE_IDS else None
