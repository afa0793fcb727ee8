# Whole documents, each under the task that it belongs to. Model-written and model-labelled.
# `bundled` is the bundled document tasks, and `shop` the demo desk.
# The rule for routing documents was chosen on `first`. It was made stricter once, after the totals for `second` were seen.
first:
  bundled:
    meeting_minutes:
      - "Q3 Planning Meeting - Minutes\nDate: 4 July 2026\nPresent: Ana Soto, Ben Clark, Priya Nair\nApologies: Tom\n\n1. Budget. Ana presented the forecast. Agreed to freeze hiring until October.\n2. Launch. The launch moves to 15 September.\n\nActions\n- Ben to update the roadmap by Friday\n- Priya to call the agency"
      - "产品评审会会议纪要\n时间：2026年5月8日\n参会人：王磊、李娜、赵强\n一、讨论了新版首页方案，决定采用方案B。\n二、李娜下周五前完成设计稿。"
      - "Standup 12 May\nJo, Sam and Lee attended.\nWe discussed the flaky deploys and decided to pin the runner image. Sam will write the postmortem by Thursday. Lee takes the on-call."
      - "Board of the Riverside Allotment Society\n\nThe chair opened the meeting at 7pm with nine members present. The previous minutes were approved. It was resolved to raise the annual fee to 45 pounds. The secretary will write to all plot holders. The meeting closed at 8.15pm."
    resume:
      - "JANE DOE\njane@example.com | +1 415 555 0100\n\nSUMMARY\nBackend engineer with eight years in payments.\n\nEXPERIENCE\nSenior Engineer, Stripely, 2020 - present\n- Led the ledger rewrite\nEngineer, Bankco, 2016 - 2020\n\nEDUCATION\nBSc Computer Science, Leeds University\n\nSKILLS\nPython, Go, PostgreSQL"
      - "张伟\n电话：13800138000\n工作经历\n2018-2023 华信科技 产品经理\n教育背景\n复旦大学 工商管理硕士\n专业技能\n需求分析、数据分析"
      - "Curriculum Vitae\nPedro Alvarez\nRegistered nurse, St Mary's Hospital since 2017. Before that care assistant at Oak Lodge. Diploma in Nursing, Valencia. Speaks Spanish and English."
    support_ticket:
      - "Subject: Order 55812 never arrived\n\nHi,\nI ordered a kettle two weeks ago and tracking has not moved since the 3rd. I have emailed twice with no answer. Please send it or refund me.\nThanks,\nMaria"
      - "The app crashes every time I open the settings page on Android 14. Reinstalling did not help."
      - "你们的扫地机器人用了三天就充不进电了，客服电话也打不通，我要求退货！"
      - "Dear support team, my invoice shows 89 dollars but my plan is 49. Can you correct it?"
    sales_follow_up:
      - "Call with Dana Wu (Globex), 3 March\nThey are looking for 200 seats and SSO. Budget around $40k. Worried about migration time. Next step: send the proposal on Monday and book a demo."
      - "拜访记录：今天拜访了恒通物流的刘总，客户需要仓储管理系统，预算30万，担心实施周期，下周二再去报价。"
      - "Visited Initech today. Bill likes the product but procurement wants 15% off. Deal is in negotiation, will follow up Friday with a revised quote."
    contact_details:
      - "Dr. Helen Park\nHead of Research, Novabio Ltd\nhelen.park@novabio.example\n+44 20 7946 0958\n12 King Street, London"
      - "李明 销售总监 远景贸易有限公司 手机 137 0000 1234 邮箱 liming@yuanjing.example"
      - "You can reach Tom Baker at tom@baker.example or on 555-0134, he runs purchasing at Delta Tools."
    purchase_request:
      - "Purchase Request\nRequester: Omar Haddad\nDepartment: IT\nItems: 10 x Dell monitors at 220 EUR\n2 x docking stations\nBudget: 2,600 EUR\nNeeded by: 1 June\nReason: new hires"
      - "Hi, the design team needs three new laptops for the interns starting next month, about 1,200 each. Could you approve the purchase?"
      - "行政部申请采购办公椅20把，单价350元，预算7000元，月底前到货。"
    summary:
      - "City approves new tram line\n\nThe city council voted on Tuesday to fund a 12 km tram line linking the airport and the old town. Construction begins next spring and is expected to take four years, officials said. Opponents argued that buses would be cheaper."
      - "新华社消息，今年前三季度全国新能源汽车销量同比增长三成，出口量再创新高。业内人士认为，电池成本下降是主要原因。"
      - "We are pleased to announce that our Leeds office is moving to Wellington Place in May. The new building has room for 300 people and is five minutes from the station."
    weekly_report:
      - "Weekly status - Kim - week 22\n\nDone\n- Shipped the export feature\n- Fixed 14 bugs\n\nIn progress\n- Billing migration\n\nNext week\n- Load testing\n\nBlockers\n- Waiting on legal"
      - "本周工作总结\n1. 完成了支付模块联调\n2. 修复线上问题5个\n下周计划\n1. 开始性能优化\n风险：测试人手不足"
      - "This week I finished the onboarding guide and started the API audit. Next week I plan to interview two candidates. I am blocked on VPN access."
    none:
      - "The moon rose over the silent marsh,\nand the reeds bowed low to the wind.\nNo lantern burned in the ferryman's hut."
      - "Banana bread\n\n3 ripe bananas, 200 g flour, 2 eggs, 100 g sugar.\nMash the bananas, stir in the rest and bake for 50 minutes at 180 C."
      - "def add(a, b):\n    return a + b\n\nprint(add(1, 2))"
      - "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore."
      - "RESIDENTIAL LEASE\nThis agreement is made between the Landlord and the Tenant. The Tenant shall pay 900 pounds monthly. The term is twelve months.\nContact: lettings@homes.example"
      - "Hi Sam,\nHappy birthday! Shall we meet for lunch next week?\nLove,\nGran"
      - "床前明月光，疑是地上霜。举头望明月，低头思故乡。"
      - "Meeting room 4 is closed for painting.\nPlease use room 2."
  shop:
    refund:
      - "Subject: Broken teapot\n\nDear Sir or Madam,\n\nI hope you are well. I have been a customer of yours for six years and have always been happy. Last month I bought a teapot as a present for my sister, order A-1001. When she opened the box it was in three pieces.\n\nI would like my money back, please.\n\nKind regards,\nMargaret Ellis\n14 Elm Road, Bath"
      - "Hello,\nthe shoes in order A-1002 are a size too small. Please refund the 59 EUR to my card.\nThanks\nJon\nSent from my iPhone"
      - "你好，\n我上周在你们店买了一个台灯，订单号A-1003，收到的时候灯罩已经碎了。\n我要申请退款。\n谢谢\n王芳"
    order_status:
      - "Hi there,\n\nI placed order A-1004 ten days ago for my son's birthday, which is this Saturday. I have not had any email since. Could you tell me where my parcel is?\n\nMany thanks,\nPaul"
      - "From: ana@example.com\nSubject: Has my order shipped?\n\nGood morning. I am travelling from the 20th and would like to know if A-1005 will be here before then.\nAna"
    none:
      - "Dear team,\n\nI am writing to apply for the warehouse job that you advertised. I have a forklift licence and can start in May.\n\nYours,\nRob"
      - "Hello,\nWe are a marketing agency and can double your web traffic in 30 days. Money back guarantee!\nBook a call today.\nBest,\nGrowthly"
      - "Hi,\nJust wanted to say that my order came early and I love it. No refund needed this time!\nCheers,\nEve"
second:
  bundled:
    meeting_minutes:
      - "# Design review notes\n\n**Attendees:** Mei, Carlos, Fatima\n\n## Decisions\n- Drop the sidebar\n\n## Action items\n- Carlos: prototype by 9 June"
      - "Minutes, safety committee, 2 Feb 2027\nIn attendance: R. Shah (chair), L. Moore, D. Kim\nThe fire drill took 6 minutes, which is too long. Agreed: a second stairwell sign. L. Moore to order it."
      - "周例会记录\n出席：陈晨、周敏\n会议决定将发布推迟一周。周敏负责通知客户。"
      - "Acta de la reunión del 5 de abril\nAsistentes: Lucía, Mario\nSe acordó cambiar de proveedor. Mario pedirá tres presupuestos."
    resume:
      - "Aisha Khan - Data Analyst\naisha@example.org\nWork history: Analyst at Tesco (2021-now), intern at ONS (2020)\nEducation: MSc Statistics, UCL\nTools: SQL, R, Tableau"
      - "Resume\n\nMichael Brown\nElectrician\nTwelve years of commercial wiring at Sparks Inc. Licensed in Ohio. Columbus Technical College, 2011."
      - "简历\n刘洋，男，1995年生\n2017年毕业于武汉大学软件工程专业\n2017至今 在云图网络任Java开发工程师\n熟悉Spring、MySQL"
    support_ticket:
      - "I can't reset my password, the email never comes. My account is under lee@example.com. Please help, I need it for work today."
      - "Ticket #4471\nCustomer reports that the printer shows error E13 after the firmware update and will not print."
      - "我的订单已经付款五天了还没有发货，请尽快处理。"
      - "Hello,\n\nthe jacket you sent is blue, not black. How do I return it?\n\nRegards, Ivo"
    sales_follow_up:
      - "CRM note: demo with Umbrella Corp went well. Contact is Alice Ford, CTO. They need audit logs; concern is price. Budget 25k. Send contract by the 14th."
      - "Sales follow-up - Hooli\nSpoke to Gavin. Not ready to buy until Q4, comparing us with two rivals. Call again in September."
      - "客户回访：与明达电子张经理电话沟通，对方有意向采购50台设备，希望再降价，约定周四发合同。"
    contact_details:
      - "--\nSofia Rossi | Account Manager\nLumen Design Srl\nT +39 02 1234 5678 | sofia@lumen.example | lumen.example"
      - "Business card: Ken Ito, CEO, Sakura Robotics, ken@sakura.example, +81 3 1234 5678"
      - "联系人：赵敏\n公司：北辰咨询\n电话：010-88886666\n地址：北京市朝阳区建国路1号"
    purchase_request:
      - "Requisition: the lab needs 5 boxes of nitrile gloves and one centrifuge from Fisher, total budget 3,400 USD, by end of March. Requested by Dr Osei."
      - "To: Procurement\nSubject: Request to purchase Figma licences\n\nWe would like to buy 6 licences at 144 a year for the product team.\nNora"
      - "采购申请单\n申请人：孙浩\n部门：研发部\n物品：服务器2台\n预算：8万元"
    summary:
      - "Scientists find water ice near lunar equator\nA study published on Monday reports traces of ice in shaded craters far from the poles. The finding could change plans for crewed bases, the authors say."
      - "Press release\nAcme Corp today reported quarterly revenue of $2.1 billion, up 8%, driven by strong demand in Asia."
      - "Remote work has changed how cities are used. Offices stand half empty on Fridays, while suburban cafes thrive. Economists disagree on whether productivity has suffered."
    weekly_report:
      - "Team Atlas weekly update (6-10 May)\nCompleted: search reindex, new alerts.\nOngoing: cost review.\nPlanned: upgrade Postgres.\nRisks: one engineer out."
      - "第18周周报 市场部 何静\n已完成：春季活动复盘\n进行中：官网改版\n下周：筹备展会"
      - "Status report for the week: closed three audits, still working on the tax filing, next week the payroll run. No blockers."
    none:
      - "Once upon a time a fox lived under an oak.\nEvery morning he counted the hens next door."
      - "Train times\nLondon 08:15\nReading 08:42\nBristol 09:50"
      - "asdf qwer zxcv 1234"
      - "INVOICE 2291\nBill to: Acme Ltd\n3 x consulting day 800.00\nTotal due 2,400.00\nPayment within 30 days"
      - "How to repot a cactus\nWear gloves. Loosen the soil, lift the plant and set it in dry gritty compost. Wait a week before watering."
      - "Summary judgment is granted.\nThe defendant shall pay the costs of the action."
      - "今天天气真好，我们去公园放风筝吧。"
      - "Shopping list\nmilk\neggs\nbread"
  shop:
    refund:
      - "Good afternoon,\n\nMy name is Li Wei and I am writing about order A-2001, delivered on Monday. Unfortunately the screen is cracked. I have attached photos. Please refund me in full.\n\nBest wishes,\nLi Wei\nSenior Buyer, Oakline"
      - "Subject: Refund request A-2002\n\nI changed my mind about the rug, it does not suit the room.\nTina"
      - "Hola,\nel pedido A-2003 llegó roto. Quiero que me devuelvan el dinero.\nUn saludo,\nMarta"
    order_status:
      - "Hello,\nI moved house recently and things have been hectic. Anyway, I ordered some curtains (A-2004) and they have not turned up. Can you track the package for me?\nThank you, Gil"
      - "您好，\n我的订单A-2005下单一周了。\n请问现在到哪里了？\n谢谢"
    none:
      - "Dear customer,\nOur office is closed on Monday for the bank holiday. We will answer on Tuesday.\nThe Courier Company"
      - "Hi,\nDo you have a shop in Madrid? I would like to see the sofas in person.\nThanks, Leo"
      - "Hello,\nI am a journalist writing about how shops handle refunds. Could someone give me an interview?\nKate"
