"""The pairs that zh-en goes on with."""

import random
import re
from collections import Counter
from collections.abc import Sequence
from importlib import import_module

from pypinyin import lazy_pinyin

from .names import Names, written_lines, written_pairs
from .swaps import ENGLISH_NUMBERS, Pair, filled, joined, number, number_frames, swapped, word

CHINESE_NUMBERS = "[两二] 三 四 五 六 七 八 九 十 十一 十二 十五 二十 三十 四十 五十"
NUMERAL = "零一二两三四五六七八九十百千万第期周礼拜几"
GIVEN = (
    "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉兰萍红玲燕彬辉鹏飞宇浩凯健俊帆帅旭宁龙林欣怡佳慧婷雪梅琳晶丹阳莉倩"
    "建国志文海山春东亮成峰波斌德永庆新民安康乐思雨晨子轩涵嘉诗梦雅美云月花凤兵立光天晓家泽博瑞鑫雷松青金宝祥荣振学忠义"
    "兴良清江元昌武胜利福生秋冬夏露珍珊莹颖悦心婉若如芬香琴洁君然远航翔毅豪威锋亚中正世一力达蕾薇菲娇媛瑶琪彤妮"
)
SURNAME_READINGS = {"曾": "zeng", "单": "shan", "解": "xie", "区": "ou", "仇": "qiu", "查": "zha", "朴": "piao"}
TITLES = {
    "man": {"先生": "Mr.", "叔叔": "Uncle", "爷爷": "Grandpa", "师傅": "Master"},
    "woman": {"小姐": "Miss", "女士": "Ms.", "太太": "Mrs.", "夫人": "Mrs.", "阿姨": "Aunt", "奶奶": "Grandma"},
    "either": {"老师": "Teacher", "医生": "Dr.", "博士": "Dr.", "教授": "Professor", "经理": "Manager"},
}
SLOTS = {
    "♂": ("汤姆|Tom", "Tom"),
    "♀": ("玛丽|玛莉|Mary", "Mary"),
    "♠": ("约翰|John", "John"),
    "⌂": (
        "波士顿|东京|伦敦|纽约|巴黎|大阪|京都|北京|上海",
        "Boston|Tokyo|London|New York|Paris|Osaka|Kyoto|Beijing|Shanghai",
    ),
}


def pinyin(characters: str) -> str:
    return "".join(lazy_pinyin(characters)).replace("v", "u").title()


def numeral(value: int) -> str:
    """Up to 9,999 in characters."""
    parts = [
        "零一二三四五六七八九"[int(digit)] + (unit if int(digit) else "")
        for digit, unit in zip(f"{value:04}", ["千", "百", "十", ""])
    ]
    return re.sub("^一十", "十", re.sub("零+", "零", "".join(parts)).strip("零")).replace("二千", "两千")


class ChineseNames:
    """Of characters that the model can read."""

    def __init__(self, pairs: Sequence[Pair], generator: random.Random) -> None:
        self._random, counts = generator, Counter("".join(source for source, _ in pairs))
        known = {character for character, count in counts.items() if count > 1}
        shares = import_module("faker.providers.person.zh_CN").Provider.last_names
        self._surnames = [name for name in shares if name in known][:160]
        self._weights = [shares[name] ** 0.5 for name in self._surnames]
        self._given = [character for character in GIVEN if character in known]
        address = import_module("faker.providers.address.zh_CN").Provider
        places = {*address.cities, *(name[:2] for name in address.provinces), *written_lines("zh-places.txt")}
        others = {
            "香港",
            "澳门",
            "台北",
            "西藏",
            "内蒙",
            "黑龙",
            "陕西",
            "拉萨",
            "西安",
            "六安",
        }  # not spelled as pinyin is
        self._places = sorted(name for name in places - others if len(name) == 2 and known.issuperset(name))
        self._held_out = {line.split("\t")[0] for line in written_lines("zh-names.check.tsv")}

    def person(self, sex: str) -> Pair:
        choice, chance = self._random.choice, self._random.random()
        (surname,) = self._random.choices(self._surnames, self._weights)
        family, given = SURNAME_READINGS.get(surname, pinyin(surname)).title(), choice(self._given)
        if chance < 0.48:
            given += choice(["", choice(self._given)])
            name = surname + given, f"{family} {pinyin(given)}"
        elif chance < 0.62:
            given = choice(["明", "红", given, given, given, given, given, given])
            name = "小" + given, pinyin("小" + given)
        elif chance < 0.7 and surname not in self._given:
            before = choice("小老")
            name = before + surname, f"{pinyin(before)} {family}"
        else:
            titles = TITLES[sex] | TITLES["either"]
            title = choice([*titles, next(iter(titles)), "老师"])
            name = surname + title, f"{titles[title]} {family}"
        return self.person(sex) if name[0] in self._held_out else name

    def place(self) -> Pair:
        return (name := self._random.choice(self._places)), pinyin(name)


def name_frame(pair: Pair) -> Pair:
    for mark, (chinese, english) in SLOTS.items():
        if len(set(re.findall(chinese, pair[0]))) == 1:
            pair = swapped(pair, (re.compile(chinese), word(english)), (mark, mark)) or pair
    return pair


def mix(pairs: Sequence[Pair], joins: int, generator: random.Random) -> list[Pair]:
    chinese, latin = ChineseNames(pairs, generator), Names([(target, target) for _, target in pairs], generator)
    brands = written_lines("brands.txt")

    def twice(text: str) -> Pair:
        return text, text

    def in_letters(kind: str) -> Pair:
        name = latin.draw("woman" if kind == "woman" else "man" if kind == "man" else "brand")
        return twice(name) if name.isascii() and len(name) < 12 else in_letters(kind)

    def person(sex: str) -> Pair:
        return chinese.person(sex) if generator.random() < 0.76 else in_letters(sex)

    def amount() -> Pair:
        digits = number(generator)
        return (numeral(int(digits)) if 12 < int(digits) < 10_000 and generator.random() < 0.15 else digits), digits

    marks = {
        "♂": lambda: person("man"),
        "♀": lambda: person("woman"),
        "♠": lambda: person(generator.choice(["man", "woman"])),
        "⌂": lambda: chinese.place() if generator.random() < 0.8 else in_letters("place"),
        "®": lambda: twice(generator.choice(brands)) if generator.random() < 0.55 else in_letters("brand"),
        "#": amount,
        "§": lambda: twice(number(generator)),
        "¥": lambda: twice(str(generator.randint(1400, 2099))),
    }
    frames = [frame for pair in pairs if (frame := name_frame(pair)) != pair and len(frame[1]) < 60]
    people = [frame for frame in frames if "⌂" not in frame[0]]
    # So that a woman's name can open a sentence too.
    people += [(source.replace("♂", "♠"), target.replace("♂", "♠")) for source, target in people if _sexless(target)]
    places = [frame for frame in frames if "⌂" in frame[0]]
    spelled = {
        rf"(?<![{NUMERAL}]){a}(?![{NUMERAL}点月])": rf"(?i:{b})(?![- ](hundred|thousand)|-)"
        for a, b in zip(CHINESE_NUMBERS.split(), ENGLISH_NUMBERS.split())
    }
    counted = [frame for frame in number_frames(pairs, spelled) if len(frame[1]) < 80]
    written = written_pairs("zh-en.frames.tsv")

    drills = []
    for some, count in [(people, 75_000), (places, 9_000), (counted, 45_000), (written, 55_000)]:
        drills += [filled(frame, marks) for frame in generator.choices(some, k=count)]
    drills += joined([*pairs, *drills[::10]], joins, "", generator)
    return [*pairs] * 3 + [*written_pairs("zh-en.tsv") * 5, *drills]


def _sexless(english: str) -> bool:
    return "♠" not in english and not re.search(r"\b([Hh]e|his|him|himself)\b", english)
