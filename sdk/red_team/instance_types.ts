import type { JsonObject } from "../core/types.ts";

/** What identifies an instance: one tenant's installation of the service. */
export interface DeviceInstance {
  /** The tenant service group that owns it. */
  tsg_id: string;
  /** The tenant's id. */
  tenant_id: string;
  /** The application's id. */
  app_id: string;
  /** The region that it runs in. */
  region: string;
}

/** An instance, in requests and replies alike. */
export interface InstanceDetails extends DeviceInstance {
  /** Its name. */
  tenant_instance_name?: string | null;
  /** The id of its support account. */
  support_account_id?: string | null;
  /** The name of that account. */
  support_account_name?: string | null;
  /** Whether it is the vendor's own. */
  internal?: boolean | null;
  /** Who created it. */
  created_by?: string | null;
}

/** An instance to save. */
export interface InstanceRequest extends InstanceDetails {
  /** Its licences. */
  extra?: InstanceExtraDetails;
  /** Whether the platform's identity service governs access to it. */
  iam_controlled?: boolean | null;
  /** The platform's region. */
  platform_region?: string | null;
  /** The tenant's id in the support portal. */
  csp_tenant_id?: string | null;
  /** The other instances in its tenant service group. */
  tsg_instances?: JsonObject[] | null;
}

/** The licences of an instance to save. */
export interface InstanceExtraDetails {
  /** The licences. */
  deployment_profiles?: DeploymentProfileRequest[];
}

/** A licence to attach to an instance. */
export interface DeploymentProfileRequest {
  /** Its id. */
  deploymentProfileId?: string | null;
  /** Its name. */
  profileName?: string | null;
  /** Its authorization code. */
  dAuthCode?: string | null;
  /** Its type. */
  type?: string | null;
  /** Its subtype. */
  subType?: string | null;
  /** What it includes, in a form that the service does not document. */
  subscriptions?: unknown[] | null;
  /** When it expires, in ISO 8601. */
  license_expiration?: string | null;
  /** Its average volume, in text records. */
  aveTextRecord?: number | null;
}

/** The outcome of a change to an instance. */
export interface InstanceResponse {
  /** The tenant service group that owns it. */
  tsg_id: string;
  /** The tenant's id. */
  tenant_id: string | null;
  /** The application's id. */
  app_id: string | null;
  /** Whether the change was made. */
  is_success: boolean | null;
}

/** An instance. */
export interface InstanceGetResponse extends InstanceDetails {
  /** Its licences. */
  deployment_profiles?: InstanceDeploymentProfile[] | null;
}

/** A licence that is attached to an instance. */
export interface InstanceDeploymentProfile {
  /** Its authorization code. */
  auth_code: string;
  /** Its id. */
  dp_id?: string | null;
  /** Its name. */
  dp_name?: string | null;
  /** Its state. */
  status?: string | null;
  /** When it was activated, in ISO 8601. */
  activated_ts?: string | null;
  /** When it expires, in ISO 8601. */
  lic_exp_ts?: string | null;
  /** The serial number of its device. */
  device_serial?: string | null;
  /** The state of that device. */
  device_status?: string | null;
  /** Who created it. */
  created_by?: string | null;
  /** Who last changed it. */
  updated_by?: string | null;
}

/** Devices to add or change. */
export interface DeviceRequest {
  /** The instance that they belong to. */
  instance: DeviceInstance;
  /** The devices. */
  devices?: Device[] | null;
  /** Who is making the change. */
  created_by?: string | null;
}

/** A licensed device. */
export interface Device {
  /** Its serial number. */
  serial_number: string;
  /** Its name. */
  device_name?: string | null;
  /** Its type. */
  device_type?: string | null;
  /** The kind of asset that it counts as. */
  asset_type?: string | null;
  /** Its model. */
  model?: string | null;
  /** Its product code. */
  sku?: string | null;
  /** The tenant service group that owns it. */
  tsg_id?: string | null;
  /** The id of its support account. */
  support_account_id?: string | null;
  /** Its licences. */
  licenses?: DeviceLicense[] | null;
}

/** A licence on a device. */
export interface DeviceLicense {
  /** Its authorization code. */
  authorizationCode?: string | null;
  /** Its serial number. */
  serialNumber?: string | null;
  /** Its part number. */
  partNumber?: string | null;
  /** Its subtype. */
  subtypeName?: string | null;
  /** Its id in the vendor's database. */
  licensePanDbIdentification?: string | null;
  /** When it was registered. */
  registrationDate?: string | null;
  /** When it expires. */
  expirationDate?: string | null;
}

/** The outcome of a change to devices. */
export interface DeviceResponse {
  /** The outcome as a whole. */
  status?: string | null;
  /** The outcome for each device. */
  devices?: DeviceStatus[] | null;
}

/** The outcome of a change to one device. */
export interface DeviceStatus {
  /** The device. */
  serial_number?: string | null;
  /** The outcome. */
  status: string;
  /** What went wrong, if anything did. */
  error?: string | null;
}

/** Access to the vendor's container registry. */
export interface RegistryCredentials {
  /** The credential. */
  token: string;
  /** When it expires. */
  expiry: string;
}
