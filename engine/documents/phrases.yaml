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
deadline: ['\b(?:by|until|before|due|para|antes|hasta)\b', '前$']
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
# What a model answers when no task fits.
no_task: ['^(?:none|null|unsupported|unknown|other|)$']
