# 所有内置语句和按钮。可以在自己的 `wording/zh.yaml` 中改写任意一条。

welcome: "您好！我是{desk}的助手。请提问，或告诉我您需要什么。"
greeting: 您好！我在。
thanks: 不客气。
bye: 再见！
glad: 很高兴能帮到您。
anything_else: 好的。还有需要请告诉我。
take_your_time: 不着急，您慢慢来。
i_am_a_bot: 我是自动助手，不是真人。
source: 来源：{title}
no_answer: 这个问题我没有答案。
no_answer_again: 这个我也回答不了。能换个说法吗？
no_answer_to: "这个问题我没有答案：{question}"
try_again: 抱歉。请换个说法，或从下面选择。
did_you_mean: 您指的是哪一项？
did_you_mean_this: 您指的是这一项吗？
trouble: 我现在理解起来有些困难，您仍可以从下面选择。
not_understanding: 抱歉，我好像一直没能理解您的意思。
need_more: 要继续的话，我需要知道：
nothing_done: ⚠️ 目前没有提交或转交任何内容。
language_changed: 好的，我们用中文交流。
other_language: 抱歉，我只能使用这些语言：{languages}。
tell_me_more: 需要我做什么？请用文字告诉我。
got_photo: 已收到您的照片。我无法查看，但已随本次对话保存。
got_photos: 已收到 {count} 张照片。我无法查看，但已随本次对话保存。
got_file: 已收到您的文件。
got_files: 已收到 {count} 个文件。
got_video: 已收到您的视频。我无法观看，但已随本次对话保存。
got_videos: 已收到 {count} 个视频。我无法观看，但已随本次对话保存。
got_voice: 我无法收听语音，但已随本次对话保存。
got_voices: 我无法收听语音，但已随本次对话保存这 {count} 条。
masked_card: 请不要发送银行卡信息。我没有保存这些内容。
masked_secret: 请更换该密码或密钥，也请不要再发送。我没有保存它。
refused_too_long: 这条消息太长了，请发短一些。
refused_too_fast: 消息太多，我处理不过来。请等一分钟，再重发最后几条。
refused_crashed: 抱歉，我这边出了问题，没能处理您的上一条消息。
refused_unreported: 我这边出了问题，无法告知您这项请求的结果。它可能已经办理，请不要重复提交。
refused_paused: 助手目前已暂停，请稍后再试。

help: 请提问，或告诉我您需要什么。您也可以发送：
help_cancel: 放弃当前申请
help_new: 重新开始
help_human: 转人工
help_status: 查看申请进度
help_memory: 查看我记下的内容
help_forget: 删除您的数据
fresh_start: 我们重新开始。您需要什么？
memory: 以上是我在本次对话中记下的内容。
no_memory: 我在本次对话中没有记下任何内容。
status: 您的申请
no_requests: 本次对话中没有您的申请。
forget_question: 要删除您和我的全部对话吗？删除后无法恢复。已经交给客服或其他系统的内容仍会保留在那里。
forget_later: 您有一项申请仍在处理中，请在结束后再提出。
forgotten: 您的对话已删除。

ask_field: 请告诉我：{label}
ask_twice: 有了这项信息才能继续。
hint_date: 请写明具体哪一天，比如“周五”或“3月5日”。
hint_number: 请用数字填写。
is_that_your_answer: "要把这句话记为您的回答（{label}）吗？"
still_need: 我还需要这项信息：{label}。
still_need_again: 方便时请补充最后缺少的一项：{label}。
which_value: "{label}：您指的是哪一个？"
invalid_unreadable: 我没看明白。
invalid_foreign_currency: 金额只能使用 {currency}。
invalid_not_positive: 金额必须大于零。
invalid_too_low: 不能小于 {min}。
invalid_too_high: 不能大于 {max}。
invalid_too_precise: 小数位太多了。
invalid_by_rule: 这个值无法接受。
invalid_too_long: 内容太长了，请写短一些。
invalid_not_past: 这个日期不能晚于今天。
invalid_not_future: 这个日期已经过去了。
not_found: 没有找到 {what}。
not_found_on_account: 在您的账户下没有找到 {what}。
nothing_found: 没有找到您的相关记录。
check_it: 请核对后再发一次，好吗？
check_it_again: 还有别的可以让我查吗？
cannot_go_on: 缺少这项信息我无法继续，因此没有提交任何内容。
look_up_failed: 暂时连不上我们的系统。没有提交任何内容。
task_broken: 我无法完成这项申请。没有提交任何内容。
task_gone: “{title}”已变更或不再提供，我已将其放弃。没有提交任何内容。
needs_a_person: 这件事需要人工处理。
private_only: 这涉及个人信息，请私信我。
link_first: 请先绑定您的账户。
linked: 您的账户已绑定。
link_failed: 该链接已过期或已被使用，请重新获取。
one_at_a_time: 我们一件一件来。先处理：{title}。
next_form: 下一件：{title}。
back_to_form: 回到您的申请（{title}）。
resume_form: 您的申请（{title}）还没有完成，要继续吗？
form_dropped: 我已放弃您之前的申请（{title}）。
what_to_change: 还没有提交。要修改哪一项？
which_cancel: 您指的是哪一个？
cancelled: 已放弃该申请（{title}）。没有提交任何内容。
nothing_to_cancel: 目前没有可以取消的申请。
cannot_undo: 我无法自行撤销。
already_waiting: 已有一项申请（{title}）在等待审批。要修改它，还是另提一项？
send_document: 请粘贴文本或发送文件（{title}）。
document_done: 如需补充或修改，请告诉我。
amendment_failed: 我没能完成这项修改，记录保持原样。
document_needs_model: 整理文档需要语言模型，但目前尚未配置。管理员可通过 FRONTDESK_MODEL 设置。
document_failed: 我没能把它整理成记录。
file_unreadable: 我无法读取该文件：{reason}

card_question: 确认提交吗？
card_needs_approval: 确认后还需要人工审批。确认提交吗？
not_sent_yet: 目前还没有提交。如有不对，请点“修改”。
press_confirm: 如要提交，请点“确认”。
card_moved: 请看下方。
card_replaced: 已被替换，没有提交。
card_changing: 正在修改，没有提交。
card_cancelled: 已取消，没有提交。
card_expired: 该申请已过期，没有提交。
card_outdated: 该申请已失效，没有提交。
card_handed_off: 已转给客服，没有提交。
card_declined: ❌ 未获批准。
card_waiting: ⏳ 等待审批。
card_unknown: ⏳ 正在核实。
card_done: ✅ 已完成。
card_sent: ⏳ 已发送，但没有编号。
card_failed: ❌ 未能完成。
card_stopped: ❌ 已中止，没有提交。
card_not_resent: ⚠️ 未再次发送。
button_stale: 这个按钮已失效，没有执行任何操作。
button_spent: 您已经确认过了，这个按钮已失效。
button_replaced: 那一条已被替换，请查看新的一条。
not_yours: 只有提出申请的人可以使用这个按钮。
with_staff: 现在由人工客服为您服务。

done: ✅ 已完成
approved_and_done: ✅ 已批准并完成
plain_receipt: 您的申请已办理。
went_through: 经核实，您的申请已经办理成功。
no_receipt: ⚠️ 您的申请已发送，但我没有收到编号，因此无法确定结果。
failed: ❌ 抱歉，您的申请（{title}）未能完成。
stopped: 发送前我又核对了一次，不得不中止。没有提交任何内容。
not_resent: "⚠️ 重新发送您的申请（{title}）前我做了复核，只能中止，没有再次发送。"
unknown: ⚠️ 我暂时无法确定是否办理成功。
unknown_team: 无需再次提交，已请客服核实。
unknown_no_team: 请不要再次提交。核实后我会在这里告诉您。
still_unknown: 您之前的申请（{title}）仍在核实中，暂时不能再提一项。
too_many_waiting: 您还有太多申请在等待处理，这一项尚未提交。请等部分申请有结果后再试。
needs_approval: ⏳ 这需要人工审批，目前还没有办理。
needs_another_approval: ⏳ 还需要另一项审批，目前尚未办理。
will_tell: 有结果后我会在这里通知您。
declined: ❌ 您的申请（{title}）未获批准，没有办理。
approval_expired: ❌ 您的申请（{title}）未在期限内获批，没有办理。

no_team: 在这个对话中我无法为您转接人工。
handed_off: 👤 已转给客服，您不用重复说明。
handed_off_urgent: 👤 很抱歉。已作为紧急事项转给客服。
already_queued: 👤 您已在排队，客服能看到您的消息。
meanwhile: 等待期间我仍可以回答问题。
back_today: 客服将于今天 {time}（{zone}时间）上线。
back_on: 客服将于{day} {time}（{zone}时间）上线。
taken: 👤 现在由客服 {name} 为您服务。
taken_unnamed: 👤 现在由人工客服为您服务。
handed_back: 👤 现在由助手继续为您服务。
case_over: 👤 客服已结束本次服务。还有需要请告诉我。
case_unanswered: 👤 抱歉，客服一直未能回复。如仍需人工，请告诉我。

case_opened: 新工单：{name}
case_urgent: 紧急工单：{name}
case_more: 本工单的补充
case_now_urgent: 本工单已变为紧急
case_elsewhere: 此人在 {team} 已有工单，请到那里接手。
case_how: 点“接手”即可回复。只有接手人的消息会发给客户，以“备注：”开头的除外。其余内容只留在这里。
case_taken: "{name} 已接手。其消息和文件现在会发给客户；以“备注：”开头则只留在这里。其他人的消息只留在这里。"
note_words: [备注, 内部备注]
case_handed_back: "{name} 已交回，机器人继续回复。这里写的内容不会发给客户。"
case_closed: "已由 {name} 关闭。这里写的内容不会再发给客户。"
case_lapsed: 工作人员两周没有回复，已自动关闭。
person_erased: 客户已删除其数据，此事项已关闭。
case_queued_again: 客户再次需要人工帮助，接手后即可回复。
reminder: 这件事仍在等待处理。
transcript: 对话记录
who_person: 客户
who_bot: 机器人
who_staff: 客服
row_reason: 事由
row_request: 申请
row_urgency: 紧急程度
row_person: 客户
row_email: 邮箱
row_account: 已关联账户
row_language: 语言
row_summary: 摘要
row_last_answer: 机器人最后的回复
row_earlier: 此前的申请
row_reference: 编号
row_place: 位置
not_private: "群聊：群里的其他人也会看到您的回复"
urgent: 紧急
not_urgent: 普通
reason_asked: 要求转人工
reason_confused: 机器人多次未能理解
reason_stuck: 无法提供 {field}
reason_misses: 多次查询不在其账户下的内容
reason_rule: 触发了规则：{rule}
reason_undo: 想撤销已完成的申请
reason_broken: 任务无法求值：{error}
reason_failed: 写入失败：{error}
reason_no_receipt: 写入已被接受，但结果中没有回执：{error}
reason_not_resent: "结果不明的写入未再次发送，因为复核未通过：{error}"
files_for: 随申请发送的文件：{title}
files_in_thread: 附件：{count} 个，见编号为 {request} 的客服会话
edit_not_relayed: 编辑不会转发，请另发一条消息。
relayed_masked: "这条消息似乎含有密码或银行卡信息，实际发出的是：{text}"
not_delivered: 未能送达客户：{reason}
approval_asked: 需要审批：{title}
approval_how: 只有本团队的审批人可以决定。这里写的内容不会发给客户。
outcome_asked: 这项是否已办理？{title}
outcome_how: 请先在对方系统中查找。如果已全部办理，再次发送会造成重复。
approved_by: 已由 {name} 批准。
declined_by: 已由 {name} 拒绝。
went_through_by: "{name} 确认已办理。"
sent_again_by: "{name} 已要求重新发送。"
review_settled: 此事已有结果。
review_withdrawn: 已无需处理。{why}
approved_but_stopped: "复核未通过，已中止，没有发送：{reason}"
not_an_approver: 您不是本团队的审批人。
not_your_own: 您自己的申请须由其他人决定。
not_staff: 只有客服可以使用这个按钮。
already_taken: 已有人接手这个工单。

button_confirm: 确认
button_change: 修改
button_cancel: 取消
button_resume: 继续
button_retry: 重试
button_skip: 跳过
button_as_above: 就是上面写的
button_my_answer: 是的，这就是我的回答
button_not_my_answer: 不是
button_stop: 放弃当前申请：{title}
button_replace: 修改它
button_another: 另提一项
button_human: 转人工
button_dismiss: 不用了
button_other: 都不是
button_helped: 有帮助
button_unhelpful: 没有帮助
button_take: 接手
button_hand_back: 交回
button_close: 关闭
button_approve: 批准
button_decline: 拒绝
button_went_through: 已办理
button_send_again: 重新发送

phrases:
  filler: ['^(请问|请|麻烦|好的|好吧|那就|那)|(一下)?[吧啊呀哦啦]$']
  greeting: ['(你好|您好|嗨|哈喽|早上好|上午好|下午好|晚上好|早|在吗|在不在|有人吗)( ?(在吗|有人吗))?']
  thanks: ['(非常|十分|太)?(谢谢|感谢|多谢|谢了|謝謝)(你|您)?(了|的帮助)?', '辛苦了']
  bye: ['再见', '拜拜', '没有?(别的|其他)?(事|问题)了']
  acknowledgement: ['(好的?|嗯+|知道了|明白了?|收到|了解)( ?谢谢)?', '哈哈+|哦+|噢+']
  human:
    - '(我|给我|帮我|快|赶紧|能不能|能否|可以|怎么|如何|想|要|需要|直接|马上)*(转|转接|转到|找|接|换|叫|联系|呼叫|轉)?(个|一个|一下)?(人工|真人|客服)(客服|服务|人员)?(吗)?'
    - '(我|想|要|能不能|可以)+(和|跟|与)(人工|真人|客服|人|你们经理|经理)(客服)?(说|聊|沟通|对话|说话|谈|聊聊|谈谈)(吗)?'
  robot: ['[你您]是(不是)?(真人|机器人|人|人工|ai)(还是(真人|机器人|人|ai))?(吗|么)?', '[你您]是谁', '[你您]叫什么(名字)?']
  help: ['帮助', '菜单', '[你您](能|会|可以)(做|干|帮我做?)(什么|啥)']
  stop: ['(取消|算了|不用了|不办了|不弄了|停止|放弃|取消申请)( ?(不用了|不办了|谢谢))?']
  cancel_it: ['(帮我)?(取消(它|掉|这个)|把(它|这个)取消掉?)']
  undo: ['(我要|我想|能不能|可以|帮我)?(撤销|撤回)(刚才的?)?(操作|申请)?(吗)?', '我点错了']
  news: ['有(没有)?(什么)?(消息|进展|结果)了?(吗|么)?', '(处理得?|进度|进展)(怎么样|如何)了?']
  no_idea: ['我?(也|还是|真的)?(不知道|不清楚|不记得|忘了|忘记了|找不到|没找到)了?']
  all_of_it: ['(退)?(全部|全额|全退|都退|所有)(退款|退)?']
  pause: ['((好的?|对|不) ?)*(稍等|等等|等一?下|等会儿?|等)( ?我?(查|看|找|想){1,2})?', '(让我|我)?(再|先|去)*(想想|考虑|考虑考虑|看看|查查|找找|查|找|问问)']
  upset: ['你?(真|太|好)?(没用|笨|垃圾|无语)了?', '答非所问', '你(听|看)不懂(吗|人话)?', '我问的不是这个']
  question: ['.*(多久|多少|怎么|什么|为什么|哪里|哪儿|几天|谁出).*', '.+(吗|么|呢)']
  correction: ['不对|不是|不过|但是|改成|改为|错了|应该是|只要|只退|抱歉']
  addition: ['还有|另外|也(要|退|是|一样|帮)']
  reluctance: ['不用了']
  giving_up: ['算了|不(想)?(退|改|办)了']
  refers_back: ['它|那个']
  cancel_word: ['取消']
  condition: ['如果|一旦|之后|以后|后[ 会将]|尚未|还没|没有']
  claim: ['已经?(为|帮|给)[你您]', '正在(为|帮)[你您]转', '已经?转(给|接|交)', '我们?已经?(退款|取消|提交|修改|创建|登记)']
  happening: ['(退款|工单|申请|订单|地址).{0,12}已经?(成功)?(提交|处理|完成|批准|取消|修改|更新|创建|退回)', '(退款|取消|提交|修改)成功$', '^已经?(退款|取消|提交)', '客服.{0,8}(会|将).{0,4}联系[你您]']
  joiner: ['[；。]|，?(?:另外|还有|并且|然后|顺便)，?', '(?<=？)', '，(?=[^，]*[0-9]{3})(?=(?:[^，一-鿿]*[一-鿿]){3})']
