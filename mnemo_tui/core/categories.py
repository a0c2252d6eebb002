"""Where a memory belongs when its writer did not say."""

import re

from mnemo_tui.core.memory import Category
from mnemo_tui.core.tokens import cues

_GLOBAL_BY_DEFAULT = frozenset(
    {
        Category.IDENTITY,
        Category.PREFERENCE,
        Category.CODING_STYLE,
        Category.TOOL_PREF,
        Category.WORKFLOW,
        Category.PATTERN,
    }
)

_THIS_PROJECT = re.compile(
    r"\b(?:this|our|the current) (?:repo|repository|project|codebase|monorepo|service|app)\b"
    r"|(?:本|这个|当前|该|此|我们的)(?:项目|仓库|代码库|工程|服务)",
    re.IGNORECASE | re.ASCII,
)
_RELATIVE_PATH = re.compile(
    r"(?<![\w/~.:@$-])(?:\./[\w.-]+"
    r"|(?:src|lib|app|apps|packages|cmd|internal|tests|docs|scripts)/[\w./-]*"
    r"|(?:[a-z0-9_][\w-]*/)+[\w-]+\.[a-z]{1,5}\b)",
    re.ASCII,
)


# The first match wins, so the more telling cues come first.
_CUES = {
    Category.IDENTITY: cues(
        r"my name|name is|call me|i am an?|i'm an?|user is an?|i (?:live|work) (?:in|at|as|for)"
        r"|lives in (?-i:[A-Z][a-z]+)|works at (?-i:[A-Z]\w+)|works as an?"
        r"|my (?:time ?zone|pronouns|birthday|role|job)|native language",
        "我叫|名字是|我是一[名个位]|用户是|住在|我的时区|母语|角色设定",
    ),
    Category.CASE: cues(
        r"root cause|fixed by|caused by|workaround|the fix (?:is|was)|solved by|resolved by",
        "根因|原因是|解决办法|解决方法|修复方法|排查",
    ),
    Category.EVENT: cues(
        r"yesterday|today|last (?:week|month|night)|decided|migrated|released|shipped|outage"
        r"|^(?:we |i )?(?:deployed|upgraded|switched|moved|removed|added|merged|fixed|rewrote)",
        "昨天|今天|上周|上个月|决定|上线了|发布了|部署了|升级了|修复了|迁移到",
    ),
    Category.CODING_STYLE: cues(
        r"indent\w*|tabs|semicolons?|(?:single|double) quotes|docstrings?|line length"
        r"|type (?:hints|annotations)|naming|(?:camel|snake_|kebab-|pascal)case|code style"
        r"|comments|early returns?",
        "缩进|分号|[单双]引号|注释|命名|代码风格|类型注解|行宽|函数不",
    ),
    Category.WORKFLOW: cues(
        r"before (?:every |each |you |a )?(?:commit|push|merg|deploy|releas)\w*|commit messages?"
        r"|pull requests?|code reviews?|rebase|squash\w*|branch names?"
        r"|never (?:push|deploy|commit)",
        "提交之?前|提交信息|发布之?前|合并之?前|代码评审|工作流|流程",
    ),
    Category.TOOL_PREF: cues(
        r"pnpm|npm|yarn|uv|poetry|ruff|eslint|prettier|vim|neovim|emacs|vs ?code|zsh|tmux|editor"
        r"|terminal|package manager",
        "编辑器|终端|包管理",
    ),
    Category.PATTERN: cues(r"whenever|rule of thumb|the trick is|recipe", "每当|套路|通用做法"),
    Category.PREFERENCE: cues(
        r"prefer\w*|likes|i like|dislikes?|loves?|hates?|favou?rite|always|never|rather",
        "喜欢|偏好|讨厌|习惯|倾向|总是|一律|请用|不要",
    ),
}


def speaks_of_project(text: str) -> bool:
    return bool(_THIS_PROJECT.search(text) or _RELATIVE_PATH.search(text))


def infer_category(text: str) -> Category:
    for category, pattern in _CUES.items():
        if pattern.search(text):
            return category
    return Category.PROJECT if speaks_of_project(text) else Category.GENERAL


def belongs_to_project(text: str, category: Category) -> bool:
    return category not in _GLOBAL_BY_DEFAULT or speaks_of_project(text)
