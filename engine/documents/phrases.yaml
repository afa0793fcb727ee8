# Regular expressions for the phrases that code looks for in a document. Case is ignored.
page_number:
  - '\b(?:page|página|pág\.) ?\d+ ?(?:of|de|/) ?\d+'
  - '(?:^|[-–—|·\f\t]) ?(?:page|página|pág\.) ?\d+ *$'
  - '第 ?\d+ ?页[ ，,/]*共 ?\d+ ?页|^第 ?\d+ ?页$'
  - '^[ \f]*- ?\d+ ?- *$'
sign_off:
  - '--\s*$'
  - '(?:(?:best|kind|warm) )?(?:regards|wishes)[,.]?\s*$'
  - '(?:best|thanks|cheers|sincerely|saludos|un saludo|atentamente),\s*$'
  - 'sent from my '
  - '(?:此致|祝好|顺祝商祺)'
letter_start:
  - '(?:from|to|date|sent|subject|de|para|asunto|发件人|收件人|主题) ?[:：]'
  - 'on .{1,200} wrote:|el .{1,200} escribió:|在.{1,200}写道'
  - '(?:hi|hello|dear|hola|estimad[oa]s?)\b|[你您]好'
  - '[-_=]{3}'
# A line that is furniture wherever it is repeated.
small_print:
  - '(?:copyright |©)'
  - '.{0,80}(?:all rights reserved|internal use only|do not distribute|版权所有|内部资料|todos los derechos)'
  - '.{1,80}[-–—|·] ?(?:strictly )?confidential$|(?:strictly )?confidential ?[-–—|·].{1,80}$'
# A paragraph that is.
disclaimer:
  - 'intended (?:only |solely )?(?:for the )?(?:use of the )?(?:named )?(?:recipient|addressee)'
  - '\bthis (?:e-?mail|message)\b.{0,80}\b(?:confidential|privileged)'
  - 'received this (?:e-?mail|message) in error|to unsubscribe'
  - '本邮件.{0,40}保密|este (?:correo|mensaje).{0,80}confidencial'
# A line that may be content, even on every page: a labelled value, an amount or a table's row.
fact: ['\w ?[:：](?!//) ?\S', '\d[.,]\d\d\b(?![./])', '[$€£¥] ?\d', '\d ?(?:[€元]|eur\b|usd\b|gbp\b)', '\|.*\|.*\|']
deadline: ['\b(?:by|until|before|due|para|antes|hasta)\b', '前$']
scale: [' ?(?:k|m|mm|mn|b|bn|w|mio|mrd|thousand|million|billion|lakh|crore)s?\b', ' ?[千万亿]']
spoken_at: ['[\[({]at[\])}]', '\bat\b', '\barroba\b', '#', '艾特']
spoken_dot: ['[\[({](?:dot|\.)[\])}]', '\bdot\b', '\bpunto\b', '点', '。']
spoken_dash: ['\b(?:dash|hyphen|guion|guión)\b']
spoken_underscore: ['\bunderscore\b', '下划线']
spoken_slash: ['\bslash\b', '\bbarra\b']
phone_property: ['phone', 'mobile', '(?<![a-z])(?:tel|fax|cell)(?![a-z])', 'tel[eé]fono', '电话', '手机']
spoken_0: ['\b(?:zero|oh|cero)\b', '[零〇]']
spoken_1: ['\b(?:one|uno)\b', '[一幺]']
spoken_2: ['\b(?:two|dos)\b', '二']
spoken_3: ['\b(?:three|tres)\b', '三']
spoken_4: ['\b(?:four|cuatro)\b', '四']
spoken_5: ['\b(?:five|cinco)\b', '五']
spoken_6: ['\b(?:six|seis)\b', '六']
spoken_7: ['\b(?:seven|siete)\b', '七']
spoken_8: ['\b(?:eight|ocho)\b', '八']
spoken_9: ['\b(?:nine|nueve)\b', '九']
# What a model writes in place of null.
not_said: ['n/?a', 'none', 'null', 'unknown', 'not (?:specified|provided|mentioned|given|stated|available)', '未(?:提供|提及|说明|知)', '不详']
# What a model answers when no task fits.
no_task: ['^(?:none|null|unsupported|unknown|other|)$']
