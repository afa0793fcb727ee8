# Small desks with messages for each, written and labelled by a model. A label is a task, an article or `none`.
shop:
  tasks:
    refund: ["The customer wants their money back for an order. Not for questions about the returns policy.", ["I want my money back", "refund my order please", "can I have a refund, the box was crushed", "refund B-2210, you sent the wrong colour", "我要退款", "quiero un reembolso"]]
    order_status: ["The customer asks where an order is.", ["where is my order", "has it shipped yet", "track my parcel", "我的订单到哪了", "dónde está mi pedido"]]
    report_problem: ["Something is broken and the articles did not fix it.", ["I want to report a problem", "the site keeps crashing", "my tablet will not start", "please open a ticket"]]
    dispute: ["Chargebacks, lawyers, injuries or a hacked account.", ["I will ask my bank to reverse the charge", "my lawyer will contact you", "somebody got into my account"]]
  articles:
    returns: "# Returns policy\nAny item can be returned within 30 days of delivery, opened or not.\n## Who pays for return postage\nWe pay if the item is faulty or not what you ordered. Otherwise you do.\n## When the money arrives\nRefunds reach the original payment method within 5 working days."
    shipping: "# Shipping times and costs\nDelivery takes 2 to 4 working days in Spain and 5 to 8 in the rest of the EU. It costs 4.90 EUR, and is free for orders over 60 EUR."
    warranty: "# Warranty\nElectronics are covered for two years against manufacturing defects. Drops and water damage are not covered."
    payment: "# Ways to pay\nWe take Visa, Mastercard, PayPal and bank transfer. We do not take cash on delivery."
  messages:
    refund:
      - "refund A-1001 please, it arrived broken"
      - "I want a refund, it arrived broken"
      - "I'd like to be reimbursed for order C-3310"
      - "give me my money back"
      - "refund"
      - "the mug came in pieces, I need a refund"
      - "pls refnd my order"
      - "can you refund A-2002?"
      - "Hi, I ordered a lamp last week and it never came. I would like a full refund."
      - "I want to return this and get my money back"
      - "wrong size. money back please"
      - "I need 20 EUR back for A-1001"
      - "我想退款"
      - "东西坏了，给我退款"
      - "订单A-1001申请退款"
      - "我要退钱"
      - "necesito un reembolso del pedido A-1001"
      - "llegó roto, quiero el reembolso"
      - "quiero que me devuelvan el dinero"
    order_status:
      - "where's my package?"
      - "status of A-1002"
      - "my order hasn't arrived yet"
      - "has A-1003 been dispatched"
      - "can you track order B-2001 for me"
      - "still waiting for my delivery"
      - "when will my order get here?"
      - "wheres my stuff"
      - "any update on my order"
      - "订单到哪里了"
      - "帮我查一下订单"
      - "我的快递到哪了"
      - "¿dónde está mi paquete?"
      - "estado de mi pedido A-1002"
      - "mi pedido no ha llegado"
    report_problem:
      - "your app crashes when I open the cart"
      - "the checkout page shows an error"
      - "I'd like to file a bug report"
      - "my laptop won't turn on"
      - "open a support ticket"
      - "the website is down"
      - "something is not working"
    dispute:
      - "I'm filing a chargeback"
      - "I'm going to sue you"
      - "my account was hacked"
      - "your charger burned my hand and I am getting a solicitor"
      - "someone else is using my account"
      - "I am disputing this with my credit card company"
    returns:
      - "can I return it if it's opened? I don't want a refund yet"
      - "not asking for a refund, just wondering how many days I have to send things back"
      - "what's your return policy"
      - "who pays for the return shipping?"
      - "how long do refunds take?"
      - "can opened items be returned"
      - "is return postage free"
      - "how many days do I have to return something"
      - "do refunds go back to my card?"
      - "what is the refund policy?"
      - "returns"
      - "when does the refund money usually arrive"
    shipping:
      - "how much is delivery"
      - "how long does shipping take to France?"
      - "is shipping free?"
      - "do you deliver to Germany"
      - "what's the minimum order for free delivery"
      - "delivery times"
      - "shipping cost to spain"
    warranty:
      - "how long is the warranty"
      - "is water damage covered?"
      - "do your products come with a guarantee"
      - "does the warranty cover a dropped phone"
    payment:
      - "do you accept paypal"
      - "what payment methods do you have"
      - "can I pay cash when it's delivered?"
      - "can I use my Visa"
    none:
      - "do you price match?"
      - "do you price match? and what's the staff discount code?"
      - "what's the employee discount"
      - "do you offer gift wrapping"
      - "what are your opening hours"
      - "is the red jacket in stock"
      - "I want to change my email address"
      - "can I get an invoice with my VAT number"
      - "who is your CEO"
      - "what's a good present for a ten year old"
      - "do you have a loyalty programme"
      - "how do I unsubscribe"
      - "I want to book a table for two"
      - "sing me a song"
      - "how do I boil an egg"
      - "is your packaging recyclable"
      - "what size should I get"
      - "hello!"
      - "thanks a lot"
      - "qwerty"
      - "???"
      - "你们有实体店吗"
      - "今天星期几"
      - "我要买一台冰箱"
      - "我的狗生病了"
      - "可以开发票吗"
      - "¿tenéis tienda en Madrid?"
      - "quiero cambiar mi contraseña"
      - "¿dónde está la biblioteca?"
      - "quiero un café"
      - "¿cuál es vuestro horario?"
      - "Wie spät ist es?"
      - "привет как дела"
helpdesk:
  tasks:
    reset_password: ["An employee is locked out or has forgotten a password.", ["reset my password", "I'm locked out of my account", "forgot my login"]]
    request_access: ["Ask for access to an application or shared folder.", ["I need access to Salesforce", "please add me to the finance drive", "can I get a Figma licence"]]
    new_equipment: ["Order a laptop, monitor or accessory.", ["I need a new laptop", "can I get a second monitor", "order me a headset"]]
    time_off: ["Book days of leave.", ["I want to take Friday off", "book holiday from 3 to 10 June", "request leave"]]
    broken_device: ["Report hardware that does not work.", ["my screen is cracked", "the keyboard stopped working", "laptop won't charge"]]
    expense: ["Claim back money spent for work.", ["I need to claim a taxi fare", "submit an expense", "reimburse my hotel bill"]]
  articles:
    vpn: "# Connecting to the VPN\nInstall GlobalProtect from Self Service and sign in with your work email.\n## If the connection drops\nSwitch to the backup gateway under Settings, then restart the client."
    wifi: "# Office Wi-Fi\nStaff join Corp with their usual login. Visitors join Guest; reception gives out the day's code."
    leave_policy: "# Leave policy\nEveryone has 25 days of paid holiday a year. Up to 5 unused days carry over.\n## Sick leave\nTell your manager by 10:00. A doctor's note is needed from the fourth day.\n## Parental leave\nEach parent gets 16 weeks on full pay."
    password_rules: "# Password rules\nA password has at least 14 characters and expires once a year. You cannot reuse your last five."
    expense_policy: "# What you can expense\nMeals are covered up to 40 EUR a day, and hotels up to 150 EUR a night. Alcohol is never covered. Keep the receipts."
    printing: "# Printing\nSend the job to FollowMe and tap your badge on any printer. Colour is off by default."
    payday: "# Salary\nSalaries are paid on the 25th of each month. Payslips are in Workday."
  messages:
    reset_password:
      - "can't log in"
      - "I forgot my pasword"
      - "my account got locked after too many tries"
      - "need a new password"
      - "password reset pls"
    request_access:
      - "can you give me access to Jira"
      - "I need permission for the marketing folder"
      - "add me to the GitHub org"
      - "need a Photoshop license"
      - "I'd like access to Tableau for my new project"
    new_equipment:
      - "I'd like a wireless mouse"
      - "could you order a docking station for me"
      - "need a bigger monitor"
      - "our new hire needs a laptop on Monday"
    time_off:
      - "I'd like next Monday off"
      - "book me vacation for the first week of August"
      - "taking a day of leave tomorrow"
      - "put in PTO for Dec 24"
    broken_device:
      - "my trackpad is dead"
      - "I spilled coffee on my laptop and it won't boot"
      - "monitor keeps flickering"
      - "the battery on my macbook doesn't charge"
    expense:
      - "I paid 60 EUR for a train ticket and want it back"
      - "claim lunch with a client"
      - "I want to file my travel expenses"
      - "please reimburse my conference fee"
    vpn:
      - "how do I set up the vpn"
      - "vpn keeps disconnecting"
      - "what is GlobalProtect"
      - "how do I connect to the company network from home"
    wifi:
      - "what's the guest wifi code"
      - "which wireless network should I use"
      - "how can a visitor get internet"
    leave_policy:
      - "how many vacation days do I get"
      - "can I carry over unused holiday?"
      - "do I need a doctor's note when I'm ill"
      - "how long is paternity leave"
    password_rules:
      - "how long must a password be?"
      - "how often do passwords expire"
      - "can I reuse an old password"
    expense_policy:
      - "what's the hotel limit per night"
      - "can I expense wine?"
      - "what is the daily meal allowance"
    printing:
      - "how do I print"
      - "printing in colour"
      - "how do I use the printer"
    payday:
      - "when do we get paid"
      - "where can I find my payslip"
    none:
      - "what's for lunch in the canteen"
      - "book a meeting room for 3pm"
      - "is there a pension scheme"
      - "I want a raise"
      - "where can I park my bike"
      - "the toilet on floor 2 is blocked"
      - "who is my HR partner"
      - "what's the dress code"
      - "when is the christmas party"
      - "how do I make a pivot table"
      - "can I bring my dog to the office"
      - "I want to resign"
      - "good afternoon"
      - "cheers mate"
      - "what's the share price"
      - "I need a reference letter"
      - "my chair is uncomfortable"
      - "食堂几点开门"
      - "¿hay gimnasio en la oficina?"
phone_company:
  tasks:
    top_up: ["用户要给手机充话费。", ["我要充话费", "帮我充值100元", "手机欠费了要缴费"]]
    report_lost: ["手机或SIM卡丢失，需要挂失。", ["我的手机丢了", "帮我挂失", "卡被偷了要停机"]]
    change_plan: ["更换套餐。", ["我想换套餐", "帮我升级到5G套餐", "改成便宜一点的套餐"]]
    repair: ["宽带故障报修。", ["家里宽带断了", "上不了网，请派人来修", "我要报修"]]
    balance: ["查询话费余额和剩余流量。", ["查一下余额", "我还剩多少流量", "这个月用了多少话费"]]
  articles:
    roaming: "# 国际漫游\n出国前在应用里开通漫游。每天25元，流量不限。\n## 支持的国家\n日本、韩国、美国和欧洲大部分国家都可以使用。"
    invoice: "# 电子发票\n每月5日以后可以在应用里下载上个月的发票，抬头可以是个人或公司。"
    stores: "# 营业厅\n营业时间是每天9点到18点，周末和节假日照常营业。办理业务请带身份证。"
    plan_rules: "# 套餐规则\n新套餐从下个月1日起生效。当月没用完的流量可以结转到下个月。\n## 违约金\n合约期内提前解约，需要支付剩余月费的30%。"
    porting: "# 携号转网\n号码不变也可以转到其他运营商。发送短信CXXZ查询资格，再申请授权码。"
  messages:
    top_up:
      - "充50块话费"
      - "我想充值"
      - "给我妈的手机交话费"
      - "欠费了，帮我缴一下"
      - "充值"
    report_lost:
      - "手机被偷了"
      - "我要挂失号码"
      - "SIM卡丢了怎么办"
      - "手机不见了，赶紧帮我停机"
    change_plan:
      - "给我换个套餐"
      - "想升级套餐"
      - "套餐太贵了，我要改一个便宜的"
      - "我要办5G套餐"
    repair:
      - "宽带坏了"
      - "家里突然上不了网了"
      - "网络断了，找人来修一下"
      - "报修宽带"
    balance:
      - "余额还有多少"
      - "查流量"
      - "我的话费还剩多少"
      - "帮我查查这个月的流量"
    roaming:
      - "漫游怎么收费"
      - "去日本能用吗"
      - "出国怎么开通漫游"
      - "漫游"
    invoice:
      - "发票在哪里下载"
      - "可以开公司抬头的发票吗"
      - "发票"
    stores:
      - "营业厅几点开门"
      - "周末营业吗"
      - "去营业厅要带什么"
    plan_rules:
      - "新套餐什么时候生效"
      - "没用完的流量能结转吗"
      - "提前解约有违约金吗"
    porting:
      - "怎么携号转网"
      - "换运营商号码可以不变吗"
      - "授权码怎么申请"
    none:
      - "你们卖苹果手机吗"
      - "我要订机票"
      - "帮我点个外卖"
      - "我的钱包在哪"
      - "积分怎么兑换"
      - "怎么设置彩铃"
      - "今天股票涨了吗"
      - "我想换工作"
      - "家里的空调不制冷"
      - "你吃饭了吗"
      - "多谢"
      - "嗨"
      - "孩子不爱学习怎么办"
      - "北京有什么好玩的"
      - "我要投诉邻居"
      - "what is the meaning of life"
gym:
  tasks:
    book_class: ["Reservar plaza en una clase.", ["quiero reservar yoga el martes", "apúntame a spinning", "resérvame una plaza en pilates"]]
    cancel_membership: ["Darse de baja del gimnasio.", ["quiero darme de baja", "cancelar mi suscripción", "ya no quiero ser socio"]]
    lost_item: ["Avisar de un objeto perdido.", ["he perdido mis llaves", "me dejé la chaqueta en el vestuario", "olvidé el móvil en la sala"]]
    change_card: ["Cambiar la tarjeta o la cuenta con la que se paga.", ["quiero cambiar mi tarjeta", "actualizar mis datos bancarios", "tengo una cuenta nueva para los recibos"]]
  articles:
    horario: "# Horario\nAbrimos de lunes a viernes de 7:00 a 23:00. Los sábados, domingos y festivos, de 9:00 a 14:00."
    precios: "# Precios\nLa cuota mensual cuesta 39 euros y la anual 390. La matrícula es gratis.\n## Permanencia\nNo hay permanencia ni penalización. La baja se avisa con 15 días de antelación."
    piscina: "# Normas de la piscina\nEl gorro y las chanclas son obligatorios. Los menores de 14 años entran con un adulto."
    invitados: "# Invitados\nCada socio puede traer a un amigo dos veces al mes sin pagar."
  messages:
    book_class:
      - "reserva zumba para mañana"
      - "me quiero apuntar a la clase de yoga"
      - "una plaza para spinning el jueves por favor"
      - "quisiera reservar pilates"
    cancel_membership:
      - "dadme de baja"
      - "quiero cancelar la suscripcion"
      - "me mudo y necesito darme de baja"
      - "deseo dejar de ser socia"
    lost_item:
      - "perdí mi reloj ayer"
      - "se me olvidó la toalla en el vestuario"
      - "creo que me dejé los auriculares"
      - "he perdido la cartera"
    change_card:
      - "mi tarjeta ha caducado y tengo otra"
      - "cambiar cuenta bancaria"
      - "necesito actualizar la tarjeta de pago"
    horario:
      - "¿a qué hora abrís los domingos?"
      - "¿cuál es el horario?"
      - "¿abren en festivos?"
      - "horarios"
    precios:
      - "¿cuánto cuesta al mes?"
      - "¿hay que pagar matrícula?"
      - "precio de la cuota anual"
      - "¿hay penalización por la baja?"
    piscina:
      - "¿es obligatorio el gorro?"
      - "¿pueden ir niños a la piscina?"
      - "normas piscina"
    invitados:
      - "¿puedo traer a un amigo?"
      - "¿puedo llevar invitados?"
    none:
      - "¿tenéis sauna?"
      - "quiero una dieta para adelgazar"
      - "¿vendéis proteínas?"
      - "¿cómo llego en metro?"
      - "me duele la rodilla"
      - "quiero comprar un coche"
      - "¿quién ganará la liga?"
      - "buenas"
      - "mil gracias"
      - "la música está muy alta"
      - "¿cuál es la clave del wifi?"
      - "mi hermana vive en Londres"
      - "necesito una factura"
      - "¿puedo pintar la casa con lluvia?"
      - "where can I buy stamps"
one_task:
  tasks:
    appointment: ["Book an appointment with the dentist.", ["I'd like to book an appointment", "can I see the dentist on Tuesday", "schedule a check-up"]]
  messages:
    appointment:
      - "I need an appointment"
      - "book me in for a cleaning next week"
      - "do you have a slot tomorrow morning"
      - "can I come in on Friday for a checkup"
      - "appointment please"
      - "I have toothache and need to see someone"
      - "want to make a booking"
    none:
      - "do you take insurance"
      - "where are you located"
      - "I'd like to order a cake"
      - "what is a root canal"
      - "book recommendations for the summer"
      - "can I see my invoice"
      - "I want to complain about the bill"
      - "how old are you"
      - "hi"
      - "我要退款"
      - "quiero un helado"
      - "what toothpaste is best"
      - "my car broke down"
articles_only:
  articles:
    export: "# Exporting your data\nOpen Settings, then Export. You get a ZIP of CSV files by email within an hour."
    two_factor: "# Two-factor authentication\nTurn it on under Security with any authenticator app.\n## Lost your phone\nSign in with one of your ten recovery codes."
    plans: "# Plans\nFree has 3 projects. Pro costs $12 a user each month and has no limit.\n## Cancelling\nCancel at any time under Billing. You keep Pro until the period ends."
    invite: "# Inviting teammates\nAdmins invite people by email from the Members page. An invitation lasts 7 days."
    api: "# API limits\nEach token may make 600 requests a minute. Beyond that the API answers 429."
    delete: "# Deleting your account\nChoose Delete account under Profile. Everything is erased after 30 days."
    offline: "# Working offline\nThe desktop app keeps your changes and syncs them when you are back online."
    slack: "# Slack integration\nConnect Slack under Integrations to get a message whenever a card moves."
  messages:
    export:
      - "how can I download all my data"
      - "can I get a csv"
      - "backup my projects to a file"
    two_factor:
      - "how do I enable 2FA"
      - "I lost my phone and can't get the code"
      - "where are recovery codes used"
    plans:
      - "how much is pro"
      - "how many projects on the free tier"
      - "how do I cancel my subscription"
      - "pricing"
    invite:
      - "add a colleague to my workspace"
      - "how long is an invite valid"
    api:
      - "I'm getting 429 errors"
      - "what's the rate limit"
    delete:
      - "I want to close my account for good"
      - "how do I erase my profile"
    offline:
      - "does it work without internet"
      - "will my edits sync later"
    slack:
      - "can I get notifications in slack"
      - "slack"
    none:
      - "do you have an android app"
      - "is there a gantt chart"
      - "are you SOC 2 certified"
      - "how do I change the font"
      - "can I import from Trello"
      - "where are your servers"
      - "how do I bake bread"
      - "I want to talk about football"
      - "hey"
      - "thank you"
      - "怎么导入"
      - "¿qué hora es?"
      - "how do I rename a board"
      - "what is your phone number"
