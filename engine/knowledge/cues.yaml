# Regular expressions, matched against a message in lower case and without accents.

# A clause that says what the person does not want: "I don't want a refund yet". It is left out of the matching.
declines:
  - \b(do ?n[o']?t|not) (want|need|asking for|looking for|after|requesting)\b(?! (it|this|that|them|to)\b)(?!.*\bany ?(more|longer)\b)
  - \b(do ?n[o']?t|not) (want|need|asking|looking|trying) to\b.*\b(yet|now)\b
  - (?<!ya )\bno (quiero|necesito|pido|busco|estoy pidiendo) (un|una|el|la|ningun|ninguna|que)\b
  - \b(todavia|aun) no (quiero|necesito)\b
  - (还不想|先不|暂时不|不是要|不是想|不是来|^我?不(想|需要|用|要)(?!要了|了))

# A question about how things are, which an article is likelier to answer than a task.
enquires:
  - \bhow (long|much|many|often|soon|does)\b
  - \bhow (do|can|should) (i|we|you)\b
  - \b(what|which|who|when|why)('?s)?\b(?!.*\b(my|mine)\b)
  - ^(do|does)\b|^(is|are) (?!.*\b(my|mine)\b)
  - \b(can|could|may) (i|we)\b.*\b(if|after|without)\b
  - \b(policy|rules|allowed|just (asking|wondering|curious)|is it possible)\b
  - \b(cuanto|cuanta|cuantos|cuantas|cual|cuales|quien|politica|condiciones|se puede|hay)\b
  - ^(que|como|cuando|a que)\b(?!.*\bmis?\b)
  - (多久|几天|几点|多长时间|什么|谁|政策|规定|规则|是否|怎么(?!办)|如何|可以.*吗|能.*吗|有.*吗)

# A wish for something to be done, or word of the person's own case.
requests:
  - \b(i|we)('d| would)? (want|need|like|wanna)\b(?! to (know|ask|understand))
  - ^(need|want)\b|\bstill (waiting|no|not)\b
  - \b(can|could|would|will) you\b(?! (tell|explain))
  - \b(please|pls|plz|give me|send me)\b
  - \b[a-z]{1,4}-\d{3,}\b|#\d{3,}
  - \b(quiero|quisiera|necesito|deseo)\b(?! (saber|preguntar))
  - \bpor favor\b
  - (我要|我想(?!问|知道|了解)|帮我|给我|申请|请(?!问))

# A sentence of a task's description that says what the task is not for.
excludes:
  - ^(not|never|do not|don't) (for|about|when|if|use|to be used)\b
  - ^no (es |usar |sirve )?para\b
  - ^(不用于|不适用|不包括|不含)

# What turns the words after it into their opposite.
negates:
  - (\b(not|no|never|isnt|wasnt|dont|nothing)|n't) (\w+ )?
  - (不是|没有|没|不)

# What a thing is said not to be. Embeddings take "isn't broken" for "damaged".
is_not:
  - \b(not|isn'?t|wasn'?t|aren'?t|weren'?t)\b

opposites: [[high, low], [large, small], [big, small], [more, less], [early, late], [before, after], [good, bad],
  [new, old], [open, closed], [on, off], [up, down], [left, right], [right, wrong], [hot, cold], [increase, decrease]]

# A question, even without its question mark.
opens_a_question:
  - ^(what|which|who|why|how|where|when|is|are|does|do you|can you)\b
  - ^(que|cual|quien|por que|como|donde|cuando)\b
  - (吗|呢)$

# Words that say nothing of what an article is about.
empty_words: >-
  a about all also am an and any anything are as at be been but by can could d did do does doing for from get got had has
  have hello hey hi how i if in into is it its just know like ll m may me much my need of ok on or our please re s should
  so some something t tell thank thanks that the their them then there these they this to us ve want was we were what
  whats when where which who why will with would you your
  al como con cual cuando cuanto de del donde el ella en es esta estan este esto favor gracias hay hola la las le lo los
  mi mis muy nos o para pero por puede pueden puedo que quien quiero se si sin son su sus te teneis tengo tiene tienen tu
  un una y ya yo no not yes
  请问 你好 您好 谢谢 你们 我们 怎么办 怎么样 怎么 如何 什么 哪里 哪儿 可以 能不能 有没有 是不是 一下 这个 那个 多少
  我 你 您 的 了 吗 呢 吧 啊 是 在 有 要 想 能 和 都 也 请
