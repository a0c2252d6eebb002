"""Words that say nothing of a text's subject. They are folded and not stemmed."""


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


ENGLISH = _listed("""
    a about above after again all also am an and any anything are aren as at be because been before
    being between both but by can could couldn d did didn do does doesn doing don down during each
    either else ever few for from further had has hasn have haven having he her here hers herself
    him himself his how i if in into is isn it its itself just let ll m me might more most much must
    my myself no nor not now of off on once only onto or other our ours out over own please pls re
    really s same shall she should shouldn so some something such t than that the their theirs them
    then there these they thing things this those through to too under until up us ve very was wasn
    we were weren what when where whether which while who whom whose why will with would wouldn you
    your yours
""")

CHINESE = _listed("""
    的 了 是 在 有 和 与 及 或 就 都 也 很 还 又 而 但 吗 呢 吧 啊 呀 嘛 着 把 被 我 你 您 他 她 它
    这 那 哪 谁 啥 么 个 些 之 其 请 我们 你们 他们 咱们 这个 那个 这些 那些 这样 那样 一个 一些
    一下 什么 为什么 为何 怎么 怎样 怎么样 怎么办 如何 哪个 哪些 哪里 哪儿 多少 是否 是不是 有没有
    能不能 可不可以 可以 应该 帮我 帮忙 给我 告诉我 麻烦 请问 看看 看一下
""")

# What a bare order to an agent is made of.
ORDERS = _listed("""
    add again amend apply branch build cat cd changes check checkout clean clear code commit compile
    continue cp create debug delete deploy diff directory edit execute explain fetch file files fix
    folder format git install lint list log ls main make master merge mkdir mv npm open origin pnpm
    proceed pull push pwd rebase refactor remove rerun reset restart retry revert rm run save show
    start stash status stop tell test tests try undo update use using yarn
    运行 执行 启动 重启 停止 创建 新建 删除 修改 更新 查看 检查 测试 提交 推送 拉取 合并 切换 重置
    重构 编译 构建 部署 安装 打开 保存 撤销 重试 继续 修复 格式化 文件 文件夹 目录 代码 分支 跑
    解释 介绍 使用
""")
