"""The words that comparison knows, in English and Chinese.

Entries are split at spaces, and `_` joins the words of a phrase.
"""

from enum import Enum, auto


class Role(Enum):
    FILLER = auto()
    LINK = auto()
    """Joins a subject to its value: the port *of* the API *is* 80, tests run *on* Jest."""
    DENIAL = auto()
    CONTRAST = auto()
    """Rejects what follows, and not what came before."""
    BREAK = auto()


ROLES = {
    Role.FILLER: """
        a an the agent this that these those it its i me my we us our you your he him his she
        her they their them and or so also too very just only exactly always ever every each all any
        some both do does did has have had be been being must should shall will would can could may
        might need needs needed require requires required please there here then than when whenever
        if which who what up out get gets got make makes made go goes take takes keep keeps still
        whole entire until more everything something anything user code follow follows done allowed
        permitted ok okay fine mandatory sure set itself put puts way run runs running ran directly
        straight roughly approximately usually typically generally now nowadays currently actually
        instead
        的 了 着 得 地 都 要 需要 必须 应该 得要 一律 统一 总是 始终 一直 全部 所有 每 每个 每次
        一个 个 我 我们 你 他 她 它 请 把 被 给 和 与 及 或 也 还 就 才 会 能 可以 允许 先 再 时
        时候 里 中 上 做 进行 跑 写 来 去 对 跟 一定 务必 只 全 这 那 其 有 一下 记得 直接
        用户 团队 吧 呢 啊 过 按 执行 运行 编写 现在 目前 如今 已经 已 以后 其实
    """,
    Role.LINK: """
        is are am was were use uses used using on to with in into at through via by as from under
        for of out_of about per
        是 为 用 使用 采用 选用 用的是 在 到 于 以 基于 通过 由 归 放在 对于 关于
    """,
    Role.DENIAL: """
        not no never none nothing nobody neither nor cannot can't don't doesn't didn't isn't aren't
        wasn't won't shouldn't mustn't avoid avoids avoided ban bans banned forbid forbids forbidden
        prohibited disallowed dislike dislikes hate hates aversion skip skips omit off_limits
        optional unnecessary no_longer anymore any_more dropped stopped quit abandoned uninstalled
        removed retired deprecated gave_up ditched cancelled canceled discontinued shut_down sunset
        moved_off moved_away decommissioned obsolete scrapped is_gone
        不 没 没有 别 勿 不要 不用 不能 不得 不许 不准 不需要 不必 无需 禁止 严禁 避免 讨厌 从不
        绝不 不再 弃用 废弃 停用 放弃 卸载 取消 下线 去掉
    """,
    Role.CONTRAST: "instead_of rather_than without 而不是 而非",
    Role.BREAK: ", but however because whereas 但 但是 不过 因为",
}

# Words that only look as if they held one of the above.
WHOLE_WORDS = """
    别名 级别 类别 区别 识别 分别 特别 不同 用例 应用 地址 中间件 后台 前缀 后缀 过期 访问 问题 开发
"""

# Each line means one thing, named by its first word.
SYNONYMS = """
    prefer like love favourite favorite favour favor enjoy want preference
    prefer 喜欢 偏好 偏爱 习惯 倾向 爱
    answer reply response explanation 回答 回复 答复 解释
    short brief concise terse succinct 简短 简洁 精简 简明 短
    long detailed verbose lengthy thorough 详细 详尽 长
    ask confirm confirmation permission consent check_with 问 询问 确认 同意
    approve approval review reviewer sign_off signed_off 评审 审核 审批 审查 批准
    deploy deployment ship release roll_out 部署 发布 上线 发版
    store save persist kept retain retention 保留 存 保存 存储 存放
    delete remove erase purge 删 删除 清除
    before prior_to ahead_of 前 之前
    after 后 之后
    add added adding 添加 新增
    message 信息 消息
    service 服务
    file 文件
    branch 分支
    push 推送
    cache 缓存
    backup back_up 备份
    timeout time_out times_out 超时
    edit modify 修改 编辑
    manual manually by_hand 手动
    automatic automatically 自动
    write written wrote
    send sent 发送 发
    notify tell inform 通知 告诉
    explain describe 说明
    lint linter
    track tracker
    site website 网站
    fix repair 修复
    merge 合并
    format formatter 格式化
    install 安装
    upload 上传
    version 版本
    default 默认
    port 端口
    queue 队列
    retry 重试
    password 密码
    build built 构建
    start begin begins prefix prefixed 开始 开头
    expire expiry expiration lifetime valid good_for ttl lasts 过期 有效期 失效
    limit maximum max cap capped at_most exceed quota up_to no_more_than
    limit less_than fewer_than shorter_than smaller_than
    limit 不超过 不能超过 不要超过 上限 最多 最大 限 限制 超过
    minimum min at_least 至少 最少 最小 最短 最低 下限
    own owner ownership responsible in_charge maintain maintainer 负责 负责人 维护
    live based reside 住 居住
    pr prs pull_request pull_requests merge_request mr
    repo repository 仓库
    project 项目
    database db 数据库
    config configuration settings 配置
    docs doc documentation 文档
    dependency deps 依赖
    directory folder dir 目录 文件夹
    ticket issue 工单
    email mail e_mail 邮件
    error exception 错误 异常 报错
    bug defect 缺陷
    function func 函数
    comment 注释
    name naming 名 命名 名字 名称 叫
    test testing 测试
    log logging 日志
    commit check_in checked_in checked_into 提交
    meeting 会议 开会
    indent indentation 缩进
    annotation hint 注解 标注
    auth authentication 认证 鉴权
    app application 应用
    environment env 环境
    image picture photo 图片
    api 接口
    timestamp time 时间
    color colour 颜色
    javascript js
    typescript ts
    postgres postgresql pg
    kubernetes k8s
    go_language golang
    node nodejs node.js
    vscode vs_code visual_studio_code
    neovim nvim
    macos mac osx
    production prod 生产 线上 生产环境
    staging preprod 预发 预发布 测试环境
    development dev 开发环境
    local locally 本地
    frontend front_end 前端
    backend back_end 后端
    ci continuous_integration 持续集成
    e2e end_to_end 端到端
    unit 单元 单测
    integration 集成
    public external 公开 外部 对外
    internal private 内部
    enabled enable turned_on switched_on 开启 启用 打开
    disabled disable off turned_off switched_off 关闭 禁用 关掉
    english 英文 英语
    chinese mandarin 中文 汉语
    tab 制表符
    space 空格
    dark 深色 暗色
    light 浅色 亮色
    hourly every_hour once_an_hour 每小时
    daily nightly once_a_day every_day every_night each_day 每天 每日 每晚
    weekly once_a_week every_week 每周
    monthly once_a_month every_month 每月
    monday 周一 星期一 每周一
    tuesday 周二 星期二 每周二
    wednesday 周三 星期三 每周三
    thursday 周四 星期四 每周四
    friday 周五 星期五 每周五
    saturday 周六 星期六 每周六
    sunday 周日 星期日 星期天 每周日
    morning 上午 早上 早晨
    afternoon 下午
    evening 晚上
    camelcase camel_case 驼峰
    snake_case 下划线
    single_quotes single_quote single_quoted 单引号
    double_quotes double_quote double_quoted 双引号
"""

# Each line holds answers to one question. tool_kinds.txt has the well-known tools.
# Its package managers are told apart here by language, since a developer may use one for each.
RIVALS = """
    enabled disabled
    true false
    short long
    dark light
    tab space
    single_quotes double_quotes
    sync async synchronous asynchronous 同步 异步
    ascending descending 升序 降序
    absolute relative 绝对 相对
    manual automatic
    opt_in opt_out
    singular plural
    uppercase lowercase 大写 小写
    mutable immutable
    stateful stateless
    monolith microservices
    junior senior
    npm pnpm yarn bun
    pip pipenv uv poetry pdm conda
    maven gradle
    hourly daily weekly monthly quarterly yearly
    morning afternoon evening
    monday tuesday wednesday thursday friday saturday sunday
    january february march april june july august september october november december
    english chinese japanese french german spanish 日文 日语
    camelcase pascalcase snake_case kebab_case
    main master trunk develop
    squash rebase
    react vue svelte angular
    aws gcp azure 阿里云 腾讯云
    rest graphql grpc
    json yaml toml xml
"""

# Each line holds settings in which different rules may hold side by side.
SETTINGS = """
    production staging development local ci
    frontend backend mobile
    unit integration e2e
    before after
    public internal
    python typescript javascript rust java go_language ruby kotlin swift sql css
    macos linux windows ios android
"""

# A unit's dimension, and its size in the smallest unit of that dimension.
UNITS = {
    "ms millisecond milliseconds 毫秒": ("time", 1),
    "s sec secs second seconds 秒 秒钟": ("time", 1000),
    "min mins minute minutes 分钟": ("time", 60_000),
    "h hr hrs hour hours 小时 个小时": ("time", 3_600_000),
    "day days 天": ("time", 86_400_000),
    "week weeks 周 星期 个星期": ("time", 7 * 86_400_000),
    "month months 个月": ("time", 30 * 86_400_000),
    "year years 年": ("time", 365 * 86_400_000),
    "kb kib": ("size", 1),
    "mb mib": ("size", 1024),
    "gb gib": ("size", 1024**2),
    "% percent": ("share", 1),
    "am pm 点": ("clock", 1),
}

# A number right after one of these names a thing, and measures nothing.
LABELS = "number step item note fact memory entry rule issue ticket task case phase option 第"

NUMBER_WORDS = """
    zero=0 one=1 two=2 twice=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 ten=10 eleven=11
    twelve=12 fifteen=15 twenty=20 thirty=30 forty=40 fifty=50 sixty=60 ninety=90
"""
