# Every built-in sentence and button. A desk overrides any of them in its own `wording/en.yaml`.

# Everyday talk
welcome: "Hello! I'm the assistant of {desk}. Ask me a question, or tell me what you need."
greeting: Hello! I'm here.
thanks: You're welcome.
bye: Goodbye!
glad: Glad to help.
anything_else: All right. Tell me if you need anything else.
take_your_time: Take your time.
i_am_a_bot: I am an automated assistant, not a person.
source: "Source: {title}"
no_answer: I don't have an answer to that.
no_answer_again: I can't answer that one either. Could you put it another way?
no_answer_to: "I don't have an answer to: {question}"
try_again: Sorry about that. Tell me in other words, or pick one of these.
did_you_mean: Which of these do you mean?
did_you_mean_this: Is this what you mean?
trouble: I'm having trouble understanding right now. You can still pick one of these.
not_understanding: I'm sorry, I don't seem to be getting this right.
need_more: "To go on, I need to know:"
nothing_done: ⚠️ Nothing has been submitted or passed on.
language_changed: Sure, I'll write in English.
other_language: "Sorry, I can only help in these languages: {languages}."
tell_me_more: What would you like me to do? Please type it.
got_photo: I have your photo. I can't look at it myself, but I've kept it with this conversation.
got_photos: I have your {count} photos. I can't look at them myself, but I've kept them with this conversation.
got_file: I have your file.
got_files: I have your {count} files.
got_video: I have your video. I can't watch it myself, but I've kept it with this conversation.
got_videos: I have your {count} videos. I can't watch them myself, but I've kept them with this conversation.
got_voice: I can't listen to voice messages, but I've kept yours with this conversation.
got_voices: I can't listen to voice messages, but I've kept all {count} with this conversation.
masked_card: Please don't send card details. I haven't kept them.
masked_secret: Please change that password or key, and don't send it again. I haven't kept it.
refused_too_long: That message is too long for me. Please send a shorter one.
refused_too_fast: That's more messages than I can take. Please wait a minute, then send the last ones again.
refused_crashed: Sorry, something went wrong on my side, and I couldn't handle your last message.
refused_unreported: Something went wrong on my side, and I can't tell you how your request ended. It may have gone through, so please don't send it again.
refused_paused: The assistant is paused at the moment. Please try again later.

# Commands
help: "Ask me a question, or tell me what you need. You can also send:"
help_cancel: drop the open request
help_new: start afresh
help_human: talk to a person
help_status: see where your requests stand
help_memory: see what I've noted
help_forget: erase your data
fresh_start: Let's start afresh. What do you need?
memory: That is what I've noted in this conversation.
no_memory: I haven't noted anything in this conversation.
status: Your requests
no_requests: You have no requests in this conversation.
forget_question: Erase all of your conversations with me? This can't be undone. Anything already passed to staff or other systems stays with them.
forget_later: One of your requests is still being carried out. Please ask again once it has settled.
forgotten: I've erased your conversations.

# Forms
ask_field: "Please tell me: {label}"
ask_twice: I need this to go on.
hint_date: Please name one day, such as Friday or 5 March.
hint_number: Please write it in figures.
is_that_your_answer: "Shall I put that down as your answer ({label})?"
still_need: "I still need this from you: {label}."
still_need_again: "When you're ready, one thing is still missing: {label}."
which_value: "{label}: which do you mean?"
invalid_unreadable: I couldn't make that out.
invalid_foreign_currency: I can only take amounts in {currency}.
invalid_not_positive: The amount has to be more than zero.
invalid_too_low: It has to be at least {min}.
invalid_too_high: It can be at most {max}.
invalid_too_precise: That has too many decimal places.
invalid_by_rule: I can't take that one.
invalid_too_long: That is too long. Please shorten it.
invalid_not_past: That date can't be in the future.
invalid_not_future: That date has already passed.
not_found: I can't find {what}.
not_found_on_account: I can't find {what} on your account.
nothing_found: I couldn't find anything for you there.
check_it: Could you check it and send it again?
check_it_again: Is there another one that I can try?
cannot_go_on: I can't go on without that, so nothing has been submitted.
look_up_failed: I couldn't reach our system just now. Nothing has been submitted.
task_broken: I can't complete this request myself. Nothing has been submitted.
task_gone: "\"{title}\" has changed or is no longer offered, so I've dropped it. Nothing was submitted."
needs_a_person: This one needs a person.
private_only: That involves personal details, so please send me a direct message.
link_first: Please link your account first.
linked: Your account is linked.
link_failed: That link has expired or was already used. Please get a new one.
one_at_a_time: "One thing at a time. First: {title}."
next_form: "Next: {title}."
back_to_form: "Back to your request ({title})."
resume_form: "We hadn't finished your request ({title}). Shall we carry on?"
form_dropped: "I've dropped your earlier request ({title})."
what_to_change: Nothing has been submitted. What should I change?
which_cancel: Which do you mean?
cancelled: "I've dropped that request ({title}). Nothing was submitted."
nothing_to_cancel: There is no open request to cancel.
cannot_undo: I can't undo that myself.
already_waiting: "A request ({title}) is already waiting for approval. Do you want to change it, or make another?"
send_document: "Paste the text or send the file ({title})."
document_done: Tell me if anything should be added or changed.
amendment_failed: I couldn't make that change, so the record is as it was.
document_needs_model: Reading documents needs a language model, and this desk has none. Its operator can set one with FRONTDESK_MODEL.
document_failed: I couldn't turn that into a record.
file_unreadable: "I couldn't read that file: {reason}"

# Cards
card_question: Shall I go ahead?
card_needs_approval: A person must approve this after you confirm. Shall I go ahead?
not_sent_yet: Nothing has been submitted yet. Press Change if something is wrong.
press_confirm: To go ahead, please press Confirm.
card_moved: See below.
card_replaced: Replaced. Nothing was submitted.
card_changing: Being changed. Nothing was submitted.
card_cancelled: Cancelled. Nothing was submitted.
card_expired: That request expired. Nothing was submitted.
card_outdated: That request is out of date. Nothing was submitted.
card_handed_off: Passed to the team. Nothing was submitted.
card_declined: ❌ Declined.
card_waiting: ⏳ Waiting for approval.
card_unknown: ⏳ Being checked.
card_done: ✅ Done.
card_sent: ⏳ Sent, with no reference.
card_failed: ❌ It did not go through.
card_stopped: ❌ Stopped. Nothing was submitted.
card_not_resent: ⚠️ Not sent again.
button_stale: That button is no longer active, so it did nothing.
button_spent: You have already confirmed this, so that button is no longer active.
button_replaced: That one was replaced. Please check the new one.
not_yours: Only the person who asked can use this button.
with_staff: A person from the team has this conversation now.

# Outcomes
done: ✅ Done
approved_and_done: ✅ Approved and done
plain_receipt: Your request has been carried out.
went_through: It has been checked, and your request did go through.
no_receipt: ⚠️ Your request was sent, but I got no reference for it, so I can't be sure of the result.
failed: "❌ Sorry, your request ({title}) did not go through."
stopped: I checked again just before sending, and had to stop. Nothing was submitted.
not_resent: "⚠️ I checked before sending your request ({title}) again, and had to stop. It was not sent a second time."
unknown: ⚠️ I can't tell yet whether that went through.
unknown_team: There's no need to send it again. I've asked the team to check.
unknown_no_team: Please don't send it again. I'll tell you here once it has been checked.
still_unknown: "Your earlier request ({title}) is still being checked, so I can't start another one yet."
too_many_waiting: Too many of your requests are still waiting, so I haven't submitted this one. Please try again once some are settled.
needs_approval: ⏳ This needs a person's approval. Nothing has been carried out yet.
needs_another_approval: ⏳ This needs one more approval. Nothing has been carried out yet.
will_tell: I'll tell you here once it is decided.
declined: "❌ The team declined your request ({title}). Nothing was carried out."
approval_expired: "❌ Your request ({title}) was not approved in time. Nothing was carried out."

# Hand-off, as the person reads it
no_team: I can't put you through to a person from this chat.
handed_off: 👤 I've passed this to the team, with what you've told me.
handed_off_urgent: 👤 I'm sorry. I've passed this to the team as urgent.
already_queued: 👤 You're in the queue, and the team has your messages.
meanwhile: Meanwhile I can still answer questions.
back_today: The team is back today at {time} ({zone} time).
back_on: The team is back on {day} at {time} ({zone} time).
taken: 👤 {name} from the team is with you now.
taken_unnamed: 👤 A person from the team is with you now.
handed_back: 👤 You're back with the assistant.
case_over: 👤 The team has closed this case. I'm here if you need anything else.
case_unanswered: 👤 I'm sorry, nobody from the team has been able to answer. Tell me if you still need a person.

# What staff read, in the desk's first language
case_opened: "New case: {name}"
case_urgent: "URGENT case: {name}"
case_more: More on this case
case_now_urgent: This case is now URGENT
case_elsewhere: This person already has a case with {team}. Take it there.
case_how: "Press Take to answer. Only the taker's messages go to the customer, except those that start with \"note:\". Everything else stays here."
case_taken: "{name} has this case. Their messages and files now go to the customer. Start with \"note:\" to keep one here. Everyone else's stay here."
note_words: [note, notes, internal, internal note]  # a staff message that starts with one and a colon stays inside
case_handed_back: "{name} handed this back. The bot is answering again, and nothing written here reaches the customer."
case_closed: "Closed by {name}. Nothing written here reaches the customer any more."
case_lapsed: Closed after two weeks without a word from staff.
person_erased: The customer had their data erased, so this is closed.
case_queued_again: The customer needs a person again. Press Take to answer.
reminder: This is still waiting for you.
transcript: Transcript
who_person: Customer
who_bot: Bot
who_staff: Staff
row_reason: Why
row_request: Request
row_urgency: Urgency
row_person: Customer
row_email: Email
row_account: Linked account
row_language: Language
row_summary: Summary
row_last_answer: Bot's last answer
row_earlier: Requests so far
row_reference: Reference
row_place: Place
not_private: "A group chat: others there will read your answers"
urgent: urgent
not_urgent: normal
reason_asked: Asked for a person
reason_confused: The bot repeatedly failed to understand
reason_stuck: Could not give {field}
reason_misses: Repeatedly asked for something that is not on their account
reason_rule: "A rule applies: {rule}"
reason_undo: Wants to undo a finished request
reason_broken: "The task could not be evaluated: {error}"
reason_failed: "The write failed: {error}"
reason_no_receipt: "The write was accepted, but its result gives no receipt: {error}"
reason_not_resent: "A write that was in doubt was not sent again, because the recheck objects: {error}"
files_for: "Files sent with a request: {title}"
files_in_thread: "Attachments: {count}, in the staff thread with reference {request}"
edit_not_relayed: Edits are not passed on. Send a new message instead.
relayed_masked: "That seemed to hold a password or card details, so it went as: {text}"
not_delivered: "Not delivered to the customer: {reason}"
approval_asked: "Approval needed: {title}"
approval_how: Only this team's approvers can decide. Nothing written here reaches the customer.
outcome_asked: "Did this go through? {title}"
outcome_how: Look for it in the other system first. If all of it is there, it went through, and sending it again would do it twice.
approved_by: Approved by {name}.
declined_by: Declined by {name}.
went_through_by: "{name} found that it went through."
sent_again_by: "{name} had it sent again."
review_settled: This has been settled.
review_withdrawn: "No longer needed. {why}"
approved_but_stopped: "It was stopped by the recheck, and nothing was sent: {reason}"
not_an_approver: You are not one of this team's approvers.
not_your_own: Someone else has to decide on your own request.
not_staff: Only staff can use this button.
already_taken: Somebody already has this case.

# Buttons
button_confirm: Confirm
button_change: Change
button_cancel: Cancel
button_resume: Carry on
button_retry: Try again
button_skip: Skip
button_as_above: What I wrote above
button_my_answer: Yes, that is my answer
button_not_my_answer: "No"
button_stop: "Drop this request: {title}"
button_replace: Change it
button_another: Make another
button_human: Ask the team
button_dismiss: No thanks
button_other: Something else
button_helped: This helped
button_unhelpful: This didn't help
button_take: Take
button_hand_back: Hand back
button_close: Close
button_approve: Approve
button_decline: Decline
button_went_through: It went through
button_send_again: Send again

# What code recognises by itself. Each entry is a regular expression (plain words are one too), matched against a
# whole message or clause in lower case, without accents, apostrophes, punctuation or the `filler` words.
phrases:
  filler: ['\b(please|pls|plz|just|ok|okay|oh|well|sorry|actually|then|now|right now|so|um|hmm|great|perfect|cool)\b']
  greeting: ['(hi+|hello+|hey+|hiya|howdy|yo|greetings|good (morning|afternoon|evening|day)|morning)( (there|all|team|again|bot|everyone))?( how are you( doing| today)?)?', 'how are you( doing| today)?', '(is )?any ?(one|body) (there|here)', 'are you there']
  thanks: ['(many )?(thanks?|thank (you|u)|thx|ty|cheers|much appreciated)( (a lot|very much|much|again|a million|for (your|the) help|that helps|that helped|anyway))*( bye)?', '(awesome|brilliant|lovely|nice) (thanks|thank you)']
  bye: ['(good ?)?bye( bye| for now)?', 'see (you|ya)( later)?', 'have a (good|nice) (day|one|evening)', '(no )?(thats|that is) (all|it)( for today)?( thanks| thank you)?', 'good night']
  acknowledgement: ['(ok|okay|k|alright|all right|got it|i see|fine|right|understood)( thanks| thank you)?', '(ah|oh|hm+|lol|(ha){2,}|nice|cool|great|perfect|good to know|makes sense|fair enough)']
  human:
    - '((a|an|the) )?((real|live|actual|human) )?(human|human being|agent|person|operator|representative|customer (service|support))'
    - '((hi|hello|no|and|but) )?((can|could|may) (i|you)|i (really )?(want|need|would like|demand|wanna|have)|id (like|rather|prefer)|let me|i wish|how (do|can) i|is it possible|need|want)?( ?to)? ?(speak|talk|chat) (to|with) ((a|an|the|your|some|one of your) )?((real|live|actual|human|support) )?(humans?|human being|agents?|person|people|operator|representative|rep|someone|somebody|staff|manager|supervisor|team|support|advis[eo]r|employee|member of (staff|the team)|customer (service|support))( .*)?'
    - '((no|and|but) )?(i (really )?(want|need|would like|demand)|id like|(can|could) i (get|have|reach)|(can you |could you )?(get|give|fetch) me|get|need|want|is there) (a|an) ((real|live|actual|human) )?(human|human being|agent|person|operator|representative|manager)( (here|to help( me)?|instead|not a bot|i can (talk|speak) (to|with)))?'
    - '((can|could) you )?(connect|transfer|put|pass|escalate)( me| this)?( through| over)? (to|with) ((a|an|the|your) )?((real|live|actual|human) )?(human|agent|person|operator|representative|someone|somebody|staff|manager|team|support)( .*)?'
  robot: ['(are|r) (you|u) (a |an )?(real |actual )?(human|human being|person|real)( or (a |an )?(bot|robot|ai|machine))?', '(am i (talking|speaking|chatting) (to|with)|is this) (a |an )?(real |actual )?(human|person)( or (a |an )?(bot|robot|ai|machine))?', '((are|r) (you|u)|is this|am i (talking|speaking|chatting) (to|with)) (a |an )?(bot|robot|ai|machine|chatbot)( or (a )?(real )?(human|person))?', '(who|what) (are|r) (you|u)', 'who am i (talking|speaking|chatting) (to|with)', 'whats your name']
  help: ['help( me)?', 'menu', 'what (can|do) you do( for me)?', 'what can you help( me)? with', 'i need help', 'can you help( me)?']
  stop: ['((no|nah|nope) )?(cancel|stop|abort|quit|never ?mind|nvm|forget (it|that|about it)|leave it|drop it|dont bother|scratch that|cancel (the|this|my) request)( thanks| thank you)?', '(i (have |ve )?changed my mind )(cancel|stop|never ?mind|forget it)']
  cancel_it: ['(no )?((can you|i want to|id like to) )?cancel (it|that|this)']
  undo: ['((no|wait|can you|could you|i want to) )*(undo|revert|reverse|take back)( (it|that|this))?', 'i didnt mean to( do that| confirm)?', 'that was a mistake']
  news: ['((hi|hello) )?((is|are) there )?any (news|updates?|progress)( yet)?( on (this|that|it|my (ticket|case|request)))?', 'whats the status( of my (ticket|case|request))?', 'did (it|that) (go through|work)', 'status']
  no_idea: ['(i have |ive )?(no idea|no clue)', '(i )?(really |still )?(dont|do not) (know|remember|have (it|one|that))', '(i )?(still )?(cant|cannot|can not) (find|remember)( it| that)?', '(im )?not sure', 'dunno', 'idk']
  all_of_it: ['(all|everything|in full)( of it)?', '(the )?(full|whole|max|maximum)( amount| thing| price| lot)?']
  pause: ['((yes|no) )*(hold|hang) on( a (sec|second|moment|minute|min))?', '((yes|no) )*(wait|((wait|give me|gimme) )?(a|one|1) (sec|second|moment|minute|min|mo))', '((hold on|hang on|wait|one sec) )?(let me|lemme|i need to|i have to|ill|i will) (check|think|look|see|find (it|out)|ask)( (about it|it over|for it|that|first|again))?', 'brb', 'not yet', 'maybe later']
  upset: ['((you are|youre|your|ur|this is|this bot is|thats|that is) )?(really |completely |totally )?(useless|ridiculous|stupid|dumb|a joke|no help|not helping|not helpful|terrible|rubbish)( bot)?', 'wtf', 'ugh+', 'you (dont|do not) understand( me)?', '(no )?(thats|that is) not what i (asked|meant|said)']
  question: ['when (?!(i|we|it|the|my) ).+', '(how|what|whats|where|wheres|why|who|which) .+', '(do|does|did|is|are|can|could|will|would) (you|i|it|there|we|my|the|they) .+']
  # These are searched for anywhere in a text.
  correction: ['\b(sorry|i meant?|no|not|actually|instead|wrong|but|make (it|that)|only|just|change|wait|oops|rather)\b']
  addition: ['\balso\b', '\b(too|as well)( please| thanks)?$', '^and( \w+){1,2}$']
  reluctance: ['\b(dont (want|need) (a|an|the|to|this|that)|no longer want|changed my mind)\b']
  giving_up: ['\b(never ?mind|forget (it|about)|(ill|i will) keep it)\b']
  refers_back: ['\b(it|its|that|they|them|one)\b']
  cancel_word: ['\bcancel']
  condition: ['\b(if|once|when|after you|until|unless|whether|before|not|no|havent|hasnt|cant|cannot)\b']
  claim:  # a model says that it has acted
    - '\b(i|ive|we have|weve)( (have|just|now|already|successfully|gone ahead and))* (refunded|cancell?ed|changed|updated|submitted|filed|processed|issued|created|opened|escalated|forwarded|passed|transferred|notified|approved|booked|raised|confirmed|initiated|arranged|logged|reset|granted|credited|scheduled|sent (you|your|it|this)|asked (a|the|our))\b'
    - '\b(i am|im|i will|ill)( (now|going to))* (passing|pass|transferring|transfer|connecting|connect|escalating|escalate|forwarding|handing|hand|refunding|processing) (you|this|your|it)\b'
    - '^(transferring|connecting|passing|handing) you\b'
  happening:  # or that something has happened, which a look-up or an article may have told it
    - '\b(your|the) (refund|ticket|request|cancellation|address|order|case|change)\b.{0,40}\b(has been|have been|was|is now|is being) (successfully )?(processed|issued|approved|refunded|submitted|filed|created|cancell?ed|updated|changed|completed|escalated|confirmed|sent)\b'
    - '\brefund\b.{0,30}\b(is (on its way|done|complete|confirmed|approved)|went through|has gone through)\b'
    - '^((your|the) )?(refund|ticket|request|cancellation|address|order|case|change|access)( \w*\d\w*| \w| of| for| eur| usd| is| has been| was| successfully)* (processed|issued|approved|refunded|submitted|filed|created|opened|cancell?ed|updated|changed|complete|completed|escalated|confirmed|granted|successful)( successfully)?$'
    - '\b(you have|youve) been (refunded|transferred|connected)\b'
    - '\b(agent|colleague|someone|team|staff|human)\b.{0,20}\b(will (contact|be in touch|be with|get back|reach out|call)|has been (notified|told|informed))\b'
  # Matched on the text as it was typed.
  joiner: ['(?i:(?:[;\n] ?|[.!] |(?<=\?) )(?:(?:and|also|y),? )*|,? \b(?:and also|and then|and|also|plus)\b )']
