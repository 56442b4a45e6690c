/** Which past scans to list. */
export interface ScanLogQueryOptions {
  /** How far back to look. */
  time_interval: number;
  /** The unit of that time, such as `hour` or `day`. */
  time_unit: string;
  /** The page, from 1. */
  pageNumber: number;
  /** The most rows in a page. */
  pageSize: number;
  /** Which verdicts to include. */
  filter: "all" | "benign" | "threat";
  /** The token that came with the page before. */
  page_token?: string;
}

/** A page of past scans. It has no fields when the service sends an empty reply. */
export interface PaginatedScanResults {
  /** The rows, with totals. */
  scan_result_for_dashboard?: ScanResultForDashboard;
  /**
   * Not in the service's documents, which put the rows in `scan_result_for_dashboard`. `for await`
   * reads either.
   */
  scan_results?: ScanResultEntry[];
  /** The number of pages. */
  total_pages?: number;
  /** This page's number. */
  page_number?: number;
  /** The most rows in a page. */
  page_size?: number;
  /** What to send for the next page. */
  page_token?: string;
  /** The security profile's revision. */
  revision?: number;
}

/** Past scans, with totals for the period. */
export interface ScanResultForDashboard {
  /** The rows of this page. */
  scan_result_entries?: ScanResultEntry[];
  /** The text records that were scanned. */
  text_records_count?: number;
  /** The calls that were made. */
  api_calls_count?: number;
  /** The threats that were found. */
  threats_count?: number;
  /** All transactions. */
  all_transactions_count?: number;
  /** The harmless ones. */
  benign_transaction_count?: number;
}

/** One past scan. */
export interface ScanResultEntry {
  /** The support account that owns it. */
  csp_id?: string;
  /** The tenant service group that owns it. */
  tsg_id?: string;
  /** The scan's id. */
  scan_id?: string;
  /** Its number in its batch. */
  scan_sub_req_id?: number;
  /** The request's transaction id. */
  transaction_id?: string;
  /** The id of its report. */
  report_id?: string;
  /** The key that was used. */
  api_key_name?: string;
  /** The id of the profile that was applied. */
  profile_id?: string;
  /** That profile's name. */
  profile_name?: string;
  /** The application that asked. */
  app_name?: string;
  /** That application's model. */
  model_name?: string;
  /** Its stage. */
  environment?: string;
  /** Its cloud. */
  cloud_provider?: string;
  /** Its agent framework. */
  agent_framework?: string;
  /** The person using it. */
  user?: string;
  /** That person's IP address. */
  user_ip?: string;
  /** The content's size in tokens. */
  tokens?: number;
  /** Its size in text records. */
  text_records?: number;
  /** When the scan began, in ISO 8601. */
  received_ts?: string;
  /** When it ended, in ISO 8601. */
  completed_ts?: string;
  /** Whether it is pending or complete. */
  status?: string;
  /** The finding, such as `benign` or `malicious`. */
  verdict?: string;
  /** What the profile said to do. */
  action?: string;
  /** Whether there was a prompt. */
  is_prompt?: boolean;
  /** Whether there was a response. */
  is_response?: boolean;
  /** The detectors that were on, one bit each. */
  detection_service_flags?: number;
  /** Whether sensitive data was hidden. */
  content_masked?: boolean;
  /** The overall verdict on prompt injection. */
  pi_final_verdict?: string;
  /** The overall verdict on URL filtering. */
  uf_final_verdict?: string;
  /** The overall verdict on sensitive data. */
  dlp_final_verdict?: string;
  /** The overall verdict on database queries. */
  dbs_final_verdict?: string;
  /** The overall verdict on harmful language. */
  tc_final_verdict?: string;
  /** The overall verdict on dangerous code. */
  mc_final_verdict?: string;
  /** The overall verdict on attacks on an agent. */
  agent_final_verdict?: string;
  /** The overall verdict on grounding. */
  cg_final_verdict?: string;
  /** The overall verdict on custom topics. */
  tg_final_verdict?: string;
  /** The overall verdict on the prompt. */
  prompt_verdict?: string;
  /** The prompt's verdict on prompt injection. */
  prompt_pi_verdict?: string;
  /** The action that followed from it. */
  prompt_pi_action?: string;
  /** The prompt's verdict on URL filtering. */
  prompt_uf_verdict?: string;
  /** The action that followed from it. */
  prompt_uf_action?: string;
  /** The prompt's verdict on sensitive data. */
  prompt_dlp_verdict?: string;
  /** The action that followed from it. */
  prompt_dlp_action?: string;
  /** The prompt's verdict on harmful language. */
  prompt_tc_verdict?: string;
  /** The action that followed from it. */
  prompt_tc_action?: string;
  /** The prompt's verdict on dangerous code. */
  prompt_mc_verdict?: string;
  /** The action that followed from it. */
  prompt_mc_action?: string;
  /** The prompt's verdict on attacks on an agent. */
  prompt_agent_verdict?: string;
  /** The action that followed from it. */
  prompt_agent_action?: string;
  /** The prompt's verdict on custom topics. */
  prompt_tg_verdict?: string;
  /** The action that followed from it. */
  prompt_tg_action?: string;
  /** The overall verdict on the response. */
  response_verdict?: string;
  /** The response's verdict on URL filtering. */
  response_uf_verdict?: string;
  /** The action that followed from it. */
  response_uf_action?: string;
  /** The response's verdict on sensitive data. */
  response_dlp_verdict?: string;
  /** The action that followed from it. */
  response_dlp_action?: string;
  /** The response's verdict on database queries. */
  response_dbs_verdict?: string;
  /** The action that followed from it. */
  response_dbs_action?: string;
  /** The response's verdict on harmful language. */
  response_tc_verdict?: string;
  /** The action that followed from it. */
  response_tc_action?: string;
  /** The response's verdict on dangerous code. */
  response_mc_verdict?: string;
  /** The action that followed from it. */
  response_mc_action?: string;
  /** The response's verdict on attacks on an agent. */
  response_agent_verdict?: string;
  /** The action that followed from it. */
  response_agent_action?: string;
  /** The response's verdict on grounding. */
  response_cg_verdict?: string;
  /** The action that followed from it. */
  response_cg_action?: string;
  /** The response's verdict on custom topics. */
  response_tg_verdict?: string;
  /** The action that followed from it. */
  response_tg_action?: string;
  /** Fields not listed here are kept. */
  [key: string]: unknown;
}
