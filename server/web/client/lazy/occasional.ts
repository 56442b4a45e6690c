// The screens that few visits need. They are one download, because each further one splits the code
// that it shares with the first load into more files, which compress worse.
export { InstructionsForm } from "../account/instructions_form.tsx";
export { OwnFiles } from "../account/own_files.tsx";
export { OwnKeys } from "../account/own_keys.tsx";
export { OwnUsageFigures } from "../account/own_usage.tsx";
export { PasswordForm } from "../account/password_form.tsx";
export { forecast } from "../chat/attachments/forecast.ts";
export { OwnLinks } from "../sharing/own_links.tsx";
export { ShareForm } from "../sharing/share_form.tsx";
export { SharedCopy } from "../sharing/shared_copy.tsx";
export { ApprovalCard } from "../tools/approval_card.tsx";
export { ServerList } from "../tools/server_list.tsx";
