import * as v from "valibot";
import type { Api } from "../core/api.ts";
import * as is from "../core/schemas.ts";
import type { RequestOptions } from "../core/types.ts";
import type {
  DeploymentProfileRequest,
  Device,
  DeviceInstance,
  DeviceLicense,
  DeviceRequest,
  DeviceResponse,
  InstanceExtraDetails,
  InstanceGetResponse,
  InstanceRequest,
  InstanceResponse,
  RegistryCredentials,
} from "./instance_types.ts";

function identityEntries(): is.Entries<DeviceInstance> {
  return { tsg_id: is.filled, tenant_id: is.filled, app_id: is.filled, region: is.filled };
}

function instanceSchema(): is.Schema<InstanceRequest> {
  const text = v.nullish(v.string());
  const licence = is.object<DeploymentProfileRequest>({
    deploymentProfileId: text,
    profileName: text,
    dAuthCode: text,
    type: text,
    subType: text,
    subscriptions: v.nullish(v.array(v.unknown())),
    license_expiration: text,
    aveTextRecord: v.nullish(is.integer()),
  });
  return is.object<InstanceRequest>({
    ...identityEntries(),
    tenant_instance_name: text,
    support_account_id: text,
    support_account_name: text,
    internal: v.nullish(v.boolean()),
    created_by: text,
    extra: v.optional(
      is.object<InstanceExtraDetails>({ deployment_profiles: v.optional(v.array(licence)) }),
    ),
    iam_controlled: v.nullish(v.boolean()),
    platform_region: text,
    csp_tenant_id: text,
    tsg_instances: v.nullish(v.array(is.json)),
  });
}

function devicesSchema(): is.Schema<DeviceRequest> {
  const text = v.nullish(v.string());
  const licence = is.object<DeviceLicense>({
    authorizationCode: text,
    serialNumber: text,
    partNumber: text,
    subtypeName: text,
    licensePanDbIdentification: text,
    registrationDate: text,
    expirationDate: text,
  });
  const device = is.object<Device>({
    serial_number: is.filled,
    device_name: text,
    device_type: text,
    asset_type: text,
    model: text,
    sku: text,
    tsg_id: text,
    support_account_id: text,
    licenses: v.nullish(v.array(licence)),
  });
  return is.object<DeviceRequest>({
    instance: is.object<DeviceInstance>(identityEntries()),
    devices: v.nullish(v.array(device)),
    created_by: text,
  });
}

/** Instances and their licensed devices. The service no longer documents these routes. */
export class RedTeamInstancesClient {
  readonly #api: Api;

  /** @internal */
  constructor(api: Api) {
    this.#api = api;
  }

  /** Creates an instance. */
  createInstance(request: InstanceRequest, options?: RequestOptions): Promise<InstanceResponse> {
    return this.#api.request("POST /v1/instances", { body: [instanceSchema(), request] }, options);
  }

  /** Gets a tenant's instance. */
  getInstance(tenantId: string, options?: RequestOptions): Promise<InstanceGetResponse> {
    return this.#api.request("GET /v1/instances/{tenantId}", { names: { tenantId } }, options);
  }

  /** Replaces a tenant's instance. */
  updateInstance(
    tenantId: string,
    request: InstanceRequest,
    options?: RequestOptions,
  ): Promise<InstanceResponse> {
    return this.#api.request("PUT /v1/instances/{tenantId}", {
      names: { tenantId },
      body: [instanceSchema(), request],
    }, options);
  }

  /** Deletes a tenant's instance. */
  deleteInstance(tenantId: string, options?: RequestOptions): Promise<InstanceResponse> {
    return this.#api.request("DELETE /v1/instances/{tenantId}", { names: { tenantId } }, options);
  }

  /** Adds devices. */
  createDevices(
    tenantId: string,
    request: DeviceRequest,
    options?: RequestOptions,
  ): Promise<DeviceResponse> {
    return this.#api.request("POST /v1/instances/{tenantId}/devices", {
      names: { tenantId },
      body: [devicesSchema(), request],
    }, options);
  }

  /** Changes devices. */
  updateDevices(
    tenantId: string,
    request: DeviceRequest,
    options?: RequestOptions,
  ): Promise<DeviceResponse> {
    return this.#api.request("PATCH /v1/instances/{tenantId}/devices", {
      names: { tenantId },
      body: [devicesSchema(), request],
    }, options);
  }

  /** Removes devices. `serialNumbers` is sent as one value, as it stands. */
  deleteDevices(
    tenantId: string,
    serialNumbers: string,
    options?: RequestOptions,
  ): Promise<DeviceResponse> {
    return this.#api.request(
      "DELETE /v1/instances/{tenantId}/devices?serial_numbers={serialNumbers}",
      { names: { tenantId, serialNumbers } },
      options,
    );
  }

  /** Gets access to the vendor's container registry. No published document has this route. */
  getRegistryCredentials(options?: RequestOptions): Promise<RegistryCredentials> {
    return this.#api.request("POST /v1/registry-credentials", {}, options);
  }
}
