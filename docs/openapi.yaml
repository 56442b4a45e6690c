openapi: 3.1.0
info:
  title: Gatehouse chat API
  version: 0.1.0
  description: The shapes of requests and replies. api.md, beside this file, gives the behaviour.
  license: { name: MIT, identifier: MIT }
security: [{ session: [] }]
paths:
  /api/auth/methods:
    get:
      summary: Say how to sign in
      security: []
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [ssoUrl]
                additionalProperties: false
                properties: { ssoUrl: { type: [string, "null"] } }
        default: { $ref: "#/components/responses/Error" }
  /api/auth/local-login:
    post:
      summary: Sign in by password
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [username, password]
              properties:
                username: { type: string, minLength: 1, maxLength: 1024 }
                password: { type: string, minLength: 1, maxLength: 1024 }
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/auth/login:
    get:
      summary: Start single sign-on
      security: []
      responses:
        "302": { description: To the identity provider }
        default: { $ref: "#/components/responses/Error" }
  /api/auth/callback:
    get:
      summary: Finish single sign-on
      security: []
      parameters:
        - name: code
          in: query
          schema: { type: string }
        - name: state
          in: query
          schema: { type: string }
        - name: iss
          in: query
          schema: { type: string }
      responses:
        "302": { description: To the page }
        default: { $ref: "#/components/responses/Error" }
  /api/auth/logout:
    post:
      summary: Sign out
      security: []
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/auth/sign-out:
    post:
      summary: Sign out, and say where to sign out at the identity provider
      security: []
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [providerUrl]
                additionalProperties: false
                properties: { providerUrl: { type: [string, "null"], format: uri } }
        default: { $ref: "#/components/responses/Error" }
  /api/auth/backchannel-logout:
    post:
      summary: End logins for the identity provider
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [logout_token]
              properties: { logout_token: { type: string } }
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/me:
    get:
      summary: Get the caller
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/User" }
        default: { $ref: "#/components/responses/Error" }
  /api/me/status:
    get:
      summary: Get what the caller can use
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [
                  model,
                  tools,
                  scanning,
                  guard,
                  sharing,
                  hasPassword,
                  isAuditor,
                  dailyTokens,
                  tokensToday,
                ]
                additionalProperties: false
                properties:
                  model: { type: [string, "null"] }
                  tools: { type: boolean }
                  scanning: { type: boolean }
                  guard: { type: boolean }
                  sharing: { type: boolean }
                  hasPassword: { type: boolean }
                  isAuditor: { type: boolean }
                  dailyTokens: { type: [integer, "null"] }
                  tokensToday: { type: integer }
        default: { $ref: "#/components/responses/Error" }
  /api/me/usage:
    get:
      summary: Get the caller's limits, and this month's usage
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [dailyTokens, tokensToday, monthlyBudget, spentThisMonth, models]
                additionalProperties: false
                properties:
                  dailyTokens: { type: [integer, "null"] }
                  tokensToday: { type: integer }
                  monthlyBudget: { type: [number, "null"] }
                  spentThisMonth: { type: number }
                  models: { type: array, items: { $ref: "#/components/schemas/Usage" } }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/share:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Say what a copy of the active branch would hold
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/CopySummary" }
        default: { $ref: "#/components/responses/Error" }
    post:
      summary: Share a copy of the active branch. The same copy gives the same link
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Includes" }
      responses:
        "201":
          description: The link
          content:
            application/json:
              schema: { $ref: "#/components/schemas/OwnShare" }
        default: { $ref: "#/components/responses/Error" }
  /api/shared/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Read a page of the copy whose link has this token
      parameters: [{ name: from, in: query, schema: { type: integer, minimum: 0, default: 0 } }]
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/SharedPage" }
        default: { $ref: "#/components/responses/Error" }
  /api/me/shares:
    get:
      summary: List the caller's shared links
      responses:
        "200":
          description: The newest first
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/OwnShare" } }
        default: { $ref: "#/components/responses/Error" }
  /api/me/shares/{shareId}:
    parameters: [{ $ref: "#/components/parameters/ShareId" }]
    delete:
      summary: Revoke one of the caller's links
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/me/instructions:
    get:
      summary: Read the caller's standing instructions
      responses:
        "200": { $ref: "#/components/responses/Instructions" }
        default: { $ref: "#/components/responses/Error" }
    put:
      summary: Replace the caller's standing instructions. An empty text removes them
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties: { text: { type: string, maxLength: 4000 } }
      responses:
        "200": { $ref: "#/components/responses/Instructions" }
        default: { $ref: "#/components/responses/Error" }
  /api/me/keys:
    get:
      summary: List the caller's personal keys
      responses:
        "200": { $ref: "#/components/responses/Keys" }
        default: { $ref: "#/components/responses/Error" }
    post:
      summary: Make a personal key
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              additionalProperties: false
              properties:
                name: { type: string, minLength: 1, maxLength: 64 }
                expiresInDays: { type: integer, minimum: 1, maximum: 365, default: 90 }
      responses:
        "201":
          description: The only reply that holds the key
          content:
            application/json:
              schema:
                type: object
                required: [id, key, expiresAt]
                additionalProperties: false
                properties:
                  id: { type: string, format: uuid }
                  key: { type: string }
                  expiresAt: { type: string, format: date-time }
        default: { $ref: "#/components/responses/Error" }
  /api/me/keys/{keyId}:
    parameters: [{ $ref: "#/components/parameters/KeyId" }]
    delete:
      summary: Revoke one of the caller's keys
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/models:
    get:
      summary: List the models that the caller may use, the default first
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [id, label, contextTokens, images, tools, price]
                  additionalProperties: false
                  properties:
                    id: { type: string }
                    label: { type: string }
                    contextTokens: { type: integer }
                    images: { type: boolean }
                    tools: { type: boolean }
                    price:
                      description: For a million tokens
                      type: [object, "null"]
                      required: [input, output]
                      properties: { input: { type: number }, output: { type: number } }
        default: { $ref: "#/components/responses/Error" }
  /api/me/password:
    post:
      summary: Change the password
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [currentPassword, newPassword]
              properties:
                currentPassword: { type: string, minLength: 1, maxLength: 1024 }
                newPassword: { type: string, minLength: 8, maxLength: 256 }
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/chat:
    post:
      summary: Send a message
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [conversationId, message]
              properties:
                conversationId: { type: string, format: uuid }
                message: { type: string, minLength: 1, maxLength: 8000 }
                resumable: { type: boolean }
                model: { type: string, minLength: 1, maxLength: 256 }
      responses:
        "200": { $ref: "#/components/responses/Events" }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations:
    get:
      summary: List conversations
      parameters:
        - name: limit
          in: query
          schema: { type: integer, minimum: 1, maximum: 200 }
        - name: cursor
          in: query
          schema: { type: string }
      responses:
        "200":
          description: With more to come, a Link header gives the next page
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Conversation" } }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Get a conversation
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Conversation" }
        default: { $ref: "#/components/responses/Error" }
    patch:
      summary: Rename a conversation
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties: { title: { type: string, minLength: 1, maxLength: 80 } }
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      summary: Delete a conversation
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/turns:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Send, edit or retry a message
      parameters: [{ name: Last-Event-ID, in: header, schema: { type: integer, minimum: 0 } }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [id]
              additionalProperties: false
              properties:
                id: { type: string, format: uuid }
                text: { type: string, minLength: 1, maxLength: 200000 }
                parentId: { type: [string, "null"], format: uuid }
                model: { type: string, minLength: 1, maxLength: 256 }
                files: { type: array, maxItems: 10, items: { type: string, format: uuid } }
                toolsOff: { $ref: "#/components/schemas/ServerNames" }
      responses:
        "200": { $ref: "#/components/responses/TurnEvents" }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/turns/{turnId}:
    parameters:
      - { $ref: "#/components/parameters/Id" }
      - { name: turnId, in: path, required: true, schema: { type: string, format: uuid } }
    get:
      summary: Follow or replay a turn
      parameters: [{ name: Last-Event-ID, in: header, schema: { type: integer, minimum: 0 } }]
      responses:
        "200": { $ref: "#/components/responses/TurnEvents" }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/branch:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Read a page of the active branch
      parameters:
        - { name: before, in: query, schema: { type: string, format: uuid } }
        - { name: from, in: query, schema: { type: string, format: uuid } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/BranchPage" }
        default: { $ref: "#/components/responses/Error" }
    post:
      summary: Choose the active branch
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [messageId]
              properties:
                messageId: { type: string, format: uuid }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/BranchPage" }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/messages:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: List messages
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Message" } }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/activity:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: List tool calls and scan notices
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Activity" } }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/export:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Export a conversation
      parameters:
        - name: format
          in: query
          schema: { type: string, enum: [markdown, json], default: markdown }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [conversation, messages]
                additionalProperties: false
                properties:
                  conversation: { $ref: "#/components/schemas/Conversation" }
                  messages: { type: array, items: { $ref: "#/components/schemas/ExportedMessage" } }
            text/markdown:
              schema: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/stream:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Follow the answer being written
      responses:
        "200": { $ref: "#/components/responses/Events" }
        "204": { description: No answer is being written }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/stop:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Stop the answer being written
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                turnId: { type: string, format: uuid }
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/approvals:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Approve or decline the tool call that waits
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [callId, allow]
              additionalProperties: false
              properties:
                callId: { type: string, format: uuid }
                allow: { type: boolean }
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/tools:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: List the tool servers that are turned off in a conversation
      responses:
        "200":
          description: Their names
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ToolChoice" }
        default: { $ref: "#/components/responses/Error" }
    patch:
      summary: Choose the tool servers that are turned off in a conversation
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ToolChoice" }
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/tools:
    get:
      summary: List the tool servers that the caller may use
      responses:
        "200":
          description: The servers
          content:
            application/json:
              schema:
                type: array
                items:
                  type: object
                  required: [name, runsAsUser, connected]
                  additionalProperties: false
                  properties:
                    name: { type: string }
                    runsAsUser: { type: boolean }
                    connected: { type: [boolean, "null"] }
        default: { $ref: "#/components/responses/Error" }
  /api/tools/{id}/connection:
    parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
    post:
      summary: Begin to connect the caller's own account at the tool server of this name
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                conversationId: { type: string, format: uuid }
      responses:
        "200":
          description: Where the browser signs in
          content:
            application/json:
              schema: { type: object, required: [url], properties: { url: { type: string } } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      summary: Disconnect that account
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/tools/callback:
    get:
      summary: Finish connecting, with the query of the authorization server
      responses:
        "302": { description: To the page }
        default: { $ref: "#/components/responses/Error" }
  /api/conversations/{id}/retry:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Answer the last message again
      requestBody:
        required: false
        content:
          application/json:
            schema:
              type: object
              properties:
                resumable: { type: boolean }
                model: { type: string, minLength: 1, maxLength: 256 }
      responses:
        "200": { $ref: "#/components/responses/Events" }
        default: { $ref: "#/components/responses/Error" }
  /api/files:
    post:
      summary: Upload a file
      parameters:
        - { name: name, in: query, required: true, schema: { type: string, maxLength: 255 } }
      requestBody:
        required: true
        content: { application/octet-stream: {} }
      responses:
        "201":
          description: Stored
          content:
            application/json:
              schema: { $ref: "#/components/schemas/File" }
        default: { $ref: "#/components/responses/Error" }
    get:
      summary: List your largest files, and what all of them take
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [usedBytes, limitBytes, count, files]
                additionalProperties: false
                properties:
                  usedBytes: { type: integer }
                  limitBytes: { type: integer }
                  count: { type: integer }
                  files: { type: array, items: { $ref: "#/components/schemas/File" } }
        default: { $ref: "#/components/responses/Error" }
  /api/files/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Download a file
      responses:
        "200":
          description: An attachment
          content: { application/octet-stream: { schema: {} }, image/*: { schema: {} } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      summary: Delete a file
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/files/{id}/preview:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Learn what the guard would hide in a file
      parameters: [{ name: conversationId, in: query, schema: { type: string, format: uuid } }]
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [blocked, hidden]
                additionalProperties: false
                properties:
                  blocked: { type: boolean }
                  hidden: { type: object, additionalProperties: { type: integer } }
        default: { $ref: "#/components/responses/Error" }
  /api/guard/preview:
    post:
      summary: Learn what the guard would hide in a draft
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties:
                text: { type: string, minLength: 1, maxLength: 200000 }
                conversationId: { type: string, format: uuid }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [blocked, hidden]
                additionalProperties: false
                properties:
                  blocked: { type: boolean }
                  hidden: { type: array, items: { $ref: "#/components/schemas/HiddenValue" } }
        default: { $ref: "#/components/responses/Error" }
  /api/search:
    get:
      summary: Search messages
      parameters:
        - name: q
          in: query
          required: true
          schema: { type: string, minLength: 1, maxLength: 200 }
        - name: versions
          in: query
          schema: { type: string, enum: [active, all], default: active }
        - name: cursor
          in: query
          schema: { type: string }
      responses:
        "200":
          description: With more to come, a Link header gives the next page
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Hit" } }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/conversations:
    get:
      summary: List all conversations
      parameters:
        - $ref: "#/components/parameters/Person"
        - name: page
          in: query
          schema: { type: integer, minimum: 1, default: 1 }
        - name: username
          in: query
          schema: { type: string }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [rows, total, page, pageSize]
                additionalProperties: false
                properties:
                  rows: { type: array, items: { $ref: "#/components/schemas/AdminRow" } }
                  total: { type: integer }
                  page: { type: integer }
                  pageSize: { type: integer }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/conversations/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Read any conversation
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/AdminDetail" }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/conversations/{id}/tree:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Read a page of all its branches
      parameters:
        - { name: after, in: query, schema: { type: string, format: uuid } }
        - { name: at, in: query, schema: { type: string, format: uuid } }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/TreePage" }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/conversations/{id}/activity:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Read its full record
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Activity" } }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/conversations/{id}/files/{fileId}:
    parameters:
      - { $ref: "#/components/parameters/Id" }
      - { name: fileId, in: path, required: true, schema: { type: string, format: uuid } }
    get:
      summary: Download the masked text of one of its files, or an image
      responses:
        "200":
          description: An attachment
          content: { text/plain: { schema: { type: string } }, image/*: { schema: {} } }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/audit:
    get:
      summary: List or download the record
      parameters:
        - { name: action, in: query, schema: { type: string } }
        - { name: actor, in: query, schema: { type: string, format: uuid } }
        - { name: target, in: query, schema: { type: string } }
        - $ref: "#/components/parameters/Person"
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Page"
        - $ref: "#/components/parameters/Format"
      responses:
        "200":
          description: A page, newest first, or a download, oldest first
          content:
            application/json:
              schema:
                type: object
                required: [rows, total, totalIsCapped, page, pageSize]
                additionalProperties: false
                properties:
                  rows: { type: array, items: { $ref: "#/components/schemas/RecordEntry" } }
                  total: { type: integer }
                  totalIsCapped: { type: boolean }
                  page: { type: integer }
                  pageSize: { type: integer }
            application/x-ndjson: { schema: { type: string } }
            text/csv: { schema: { type: string } }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/findings:
    get:
      summary: List or download the findings
      parameters:
        - { name: verdict, in: query, schema: { $ref: "#/components/schemas/FindingVerdict" } }
        - { name: cause, in: query, schema: { type: string } }
        - { name: scanId, in: query, schema: { type: string } }
        - $ref: "#/components/parameters/Person"
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
        - $ref: "#/components/parameters/After"
        - $ref: "#/components/parameters/Page"
        - $ref: "#/components/parameters/Format"
      responses:
        "200":
          description: A page, newest first, or a download, oldest first
          content:
            application/json:
              schema:
                type: object
                required: [rows, total, totalIsCapped, page, pageSize]
                additionalProperties: false
                properties:
                  rows: { type: array, items: { $ref: "#/components/schemas/Finding" } }
                  total: { type: integer }
                  totalIsCapped: { type: boolean }
                  page: { type: integer }
                  pageSize: { type: integer }
            application/x-ndjson: { schema: { type: string } }
            text/csv: { schema: { type: string } }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/findings/summary:
    get:
      summary: Count the findings by day and verdict
      parameters:
        - { name: cause, in: query, schema: { type: string } }
        - { name: scanId, in: query, schema: { type: string } }
        - $ref: "#/components/parameters/Person"
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/To"
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [days, causes]
                additionalProperties: false
                properties:
                  days:
                    type: array
                    items:
                      type: object
                      required: [day, blocked, masked, flagged, failed]
                      properties: { day: { type: string, format: date } }
                      additionalProperties: { type: integer }
                  causes: { type: array, items: { type: string } }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/reads:
    get:
      summary: List who read what
      parameters:
        - name: page
          in: query
          schema: { type: integer, minimum: 1, default: 1 }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [rows, total, page, pageSize]
                additionalProperties: false
                properties:
                  rows: { type: array, items: { $ref: "#/components/schemas/Read" } }
                  total: { type: integer }
                  page: { type: integer }
                  pageSize: { type: integer }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/usage:
    get:
      summary: Sum up usage
      parameters:
        - name: by
          in: query
          schema:
            type: string
            default: day
            enum:
              - day
              - user
              - model
              - group
              - day,user
              - day,model
              - day,group
              - user,model
              - group,model
              - day,user,model
        - name: detail
          in: query
          description: Adds cost and authProvider, which groupings by model or group always have
          schema: { type: string, enum: [full] }
        - name: userId
          in: query
          schema: { type: string, format: uuid }
        - name: from
          in: query
          schema: { type: string, format: date }
        - name: to
          in: query
          schema: { type: string, format: date }
        - name: format
          in: query
          schema: { type: string, enum: [json, csv], default: json }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Usage" } }
            text/csv:
              schema: { type: string }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/doctor:
    get:
      summary: Read the last checkup that this process made. Nothing is tried
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [last]
                additionalProperties: false
                properties:
                  last:
                    oneOf: [{ $ref: "#/components/schemas/Checkup" }, { type: "null" }]
        default: { $ref: "#/components/responses/Error" }
    post:
      summary: Try all that the server depends on, three times a minute at most
      responses:
        "200":
          description: The checks were run, whatever they found
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Checkup" }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/erased-users:
    get:
      summary: List the erased accounts whose people single sign-on refuses
      parameters:
        - name: page
          in: query
          schema: { type: integer, minimum: 1, default: 1 }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [rows, total, page, pageSize]
                additionalProperties: false
                properties:
                  rows:
                    type: array
                    items:
                      type: object
                      required: [id, authProvider, erasedAt, refusedAt]
                      additionalProperties: false
                      properties:
                        id: { type: string, format: uuid }
                        authProvider: { type: string }
                        erasedAt: { type: string, format: date-time }
                        refusedAt: { type: [string, "null"], format: date-time }
                  total: { type: integer }
                  page: { type: integer }
                  pageSize: { type: integer }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/erased-users/{id}/readmit:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Let one of them sign in again
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/users:
    get:
      summary: List accounts
      parameters:
        - name: page
          in: query
          schema: { type: integer, minimum: 1, default: 1 }
        - name: username
          in: query
          schema: { type: string }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [rows, total, page, pageSize]
                additionalProperties: false
                properties:
                  rows: { type: array, items: { $ref: "#/components/schemas/Account" } }
                  total: { type: integer }
                  page: { type: integer }
                  pageSize: { type: integer }
        default: { $ref: "#/components/responses/Error" }
    post:
      summary: Add a local account
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [username, password]
              additionalProperties: false
              properties:
                username: { type: string, minLength: 1, maxLength: 64 }
                password: { type: string, minLength: 8, maxLength: 256 }
                isAdmin: { type: boolean }
                isAuditor: { type: boolean }
                isServiceAccount: { type: boolean }
      responses:
        "201":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Account" }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/users/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Get an account, its logins and today's use
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [account, logins, tokensToday, dailyTokens]
                additionalProperties: false
                properties:
                  account: { $ref: "#/components/schemas/Account" }
                  logins:
                    type: array
                    items:
                      type: object
                      required: [startedAt, address, expiresAt]
                      additionalProperties: false
                      properties:
                        startedAt: { type: [string, "null"], format: date-time }
                        address: { type: [string, "null"] }
                        expiresAt: { type: string, format: date-time }
                  tokensToday: { type: integer }
                  dailyTokens: { type: [integer, "null"] }
        default: { $ref: "#/components/responses/Error" }
    patch:
      summary: Change an account
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              properties:
                isAdmin: { type: boolean }
                isAuditor: { type: boolean }
                disabled: { type: boolean }
                onHold: { type: boolean }
                groups:
                  type: array
                  maxItems: 1000
                  items: { type: string, minLength: 1, maxLength: 256 }
                dailyTokens: { type: [integer, "null"], minimum: 0 }
                monthlyBudget: { type: [number, "null"], minimum: 0, maximum: 1000000000 }
                password: { type: string, minLength: 8, maxLength: 256 }
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Account" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      summary: Erase an account and its text
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/users/{id}/logout:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: End all its logins
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/users/{id}/shares:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: List a user's shared links, without their tokens
      responses:
        "200":
          description: The newest first
          content:
            application/json:
              schema: { type: array, items: { $ref: "#/components/schemas/Share" } }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/users/{id}/shares/{shareId}:
    parameters:
      - { $ref: "#/components/parameters/Id" }
      - { $ref: "#/components/parameters/ShareId" }
    delete:
      summary: Revoke a user's link
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/users/{id}/keys:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: List its personal keys
      responses:
        "200": { $ref: "#/components/responses/Keys" }
        default: { $ref: "#/components/responses/Error" }
  /api/admin/users/{id}/keys/{keyId}:
    parameters: [{ $ref: "#/components/parameters/Id" }, { $ref: "#/components/parameters/KeyId" }]
    delete:
      summary: Revoke one of its keys
      responses:
        "200": { $ref: "#/components/responses/Ok" }
        default: { $ref: "#/components/responses/Error" }
  /v1/models:
    get:
      summary: List the models that the key's owner may use, as OpenAI does
      security: [{ key: [] }]
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema:
                type: object
                required: [object, data]
                properties:
                  object: { const: list }
                  data: { type: array, items: { $ref: "#/components/schemas/V1Model" } }
        default: { $ref: "#/components/responses/V1Error" }
  /v1/models/{id}:
    parameters: [{ name: id, in: path, required: true, schema: { type: string } }]
    get:
      summary: Get one of them
      security: [{ key: [] }]
      responses:
        "200":
          description: Success
          content:
            application/json:
              schema: { $ref: "#/components/schemas/V1Model" }
        default: { $ref: "#/components/responses/V1Error" }
  /v1/chat/completions:
    post:
      summary: Ask a model, as at OpenAI. v1.md gives the behaviour
      security: [{ key: [] }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              description: Further fields are passed on to the provider
              type: object
              required: [messages]
              properties:
                model: { type: string }
                messages:
                  type: array
                  minItems: 1
                  maxItems: 10000
                  items: { type: object, required: [role] }
                stream: { type: boolean }
                stream_options: { type: object, properties: { include_usage: { type: boolean } } }
      responses:
        "200":
          description: OpenAI's chat completion, or its chunks
          content:
            application/json:
              schema: { type: object, required: [id, object, created, model, choices, usage] }
            text/event-stream:
              schema: { type: string }
        default: { $ref: "#/components/responses/V1Error" }
components:
  securitySchemes:
    session: { type: apiKey, in: cookie, name: chat_session }
    key: { type: http, scheme: bearer }
  parameters:
    ShareId: { name: shareId, in: path, required: true, schema: { type: string, format: uuid } }
    KeyId: { name: keyId, in: path, required: true, schema: { type: string, format: uuid } }
    Id:
      name: id
      in: path
      required: true
      schema: { type: string, format: uuid }
    Person: { name: person, in: query, schema: { type: string, format: uuid } }
    From: { name: from, in: query, schema: { type: string, format: date } }
    To: { name: to, in: query, schema: { type: string, format: date } }
    After: { name: after, in: query, schema: { type: integer, minimum: 0 } }
    Page: { name: page, in: query, schema: { type: integer, minimum: 1, default: 1 } }
    Format: { name: format, in: query, schema: { enum: [json, csv, jsonl], default: json } }
  responses:
    Ok:
      description: Done
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Ok" }
    Error:
      description: A refusal or a failure
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Error" }
    V1Error:
      description: A refusal or a failure, in OpenAI's shape
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: { error: { type: object, required: [message, type, param, code] } }
    Instructions:
      description: Standing instructions
      content:
        application/json:
          schema:
            type: object
            required: [text, blocked, masked]
            additionalProperties: false
            properties:
              text: { type: string }
              blocked: { type: boolean, description: Whether turns go without them }
              masked: {
                type: boolean,
                description: Whether a model gets them with something masked,
              }
    Keys:
      description: Personal keys, the newest first
      content:
        application/json:
          schema:
            type: array
            items:
              type: object
              required: [id, name, ending, status, createdAt, expiresAt, usedAt]
              additionalProperties: false
              properties:
                id: { type: string, format: uuid }
                name: { type: string }
                ending: { type: string }
                status: { enum: [active, expired, lapsed, disabled] }
                createdAt: { type: string, format: date-time }
                expiresAt: { type: string, format: date-time }
                usedAt: { type: [string, "null"], format: date-time }
    Events:
      description: Events named delta, done and error
      content:
        text/event-stream:
          schema: { type: string }
    TurnEvents:
      description: Numbered events, named start, then by the kind of each part, then end
      content:
        text/event-stream:
          schema: { type: string }
  schemas:
    Checkup:
      type: object
      required: [checkedAt, checks]
      additionalProperties: false
      properties:
        checkedAt: { type: string, format: date-time }
        checks:
          type: array
          items:
            type: object
            required: [subject, status, detail, fix, tokens]
            additionalProperties: false
            properties:
              subject: { type: string }
              status: { enum: [ok, warning, failed, skipped] }
              detail: { type: string }
              fix: { type: [string, "null"] }
              tokens: { type: integer }
    V1Model:
      type: object
      required: [id, object, created, owned_by, name, context_length]
      properties:
        id: { type: string }
        name: { type: string }
        context_length: { type: integer }
    Ok:
      type: object
      required: [ok]
      additionalProperties: false
      properties: { ok: { const: true } }
    Error:
      type: object
      required: [error]
      additionalProperties: false
      properties: { error: { type: string } }
    User:
      type: object
      required: [id, username, displayName, email, isAdmin]
      additionalProperties: false
      properties:
        id: { type: string, format: uuid }
        username: { type: string }
        displayName: { type: string }
        email: { type: string }
        isAdmin: { type: boolean }
    Account:
      type: object
      required:
        [
          id,
          username,
          displayName,
          email,
          isAdmin,
          authProvider,
          isServiceAccount,
          isAuditor,
          disabled,
          onHold,
          groups,
          dailyTokens,
          monthlyBudget,
          createdAt,
        ]
      additionalProperties: false
      properties:
        id: { type: string, format: uuid }
        username: { type: string }
        displayName: { type: string }
        email: { type: string }
        isAdmin: { type: boolean }
        authProvider: { type: string }
        isServiceAccount: { type: boolean }
        isAuditor: { type: boolean }
        disabled: { type: boolean }
        onHold: { type: boolean }
        groups: { type: array, items: { type: string } }
        dailyTokens: { type: [integer, "null"] }
        monthlyBudget: { type: [number, "null"] }
        createdAt: { type: string, format: date-time }
    Conversation:
      type: object
      required: [id, title, model, createdAt, updatedAt, lastMessage]
      additionalProperties: false
      properties:
        id: { type: string, format: uuid }
        title: { type: string }
        model: { type: string }
        createdAt: { type: string, format: date-time }
        updatedAt: { type: string, format: date-time }
        lastMessage:
          type: object
          required: [role, content]
          additionalProperties: false
          properties:
            role: { type: string, enum: [user, assistant] }
            content: { type: string }
    Message:
      type: object
      required: [id, role, content, interrupted, createdAt]
      additionalProperties: false
      properties:
        id: { type: string, format: uuid }
        role: { type: string, enum: [user, assistant] }
        content: { type: string }
        interrupted: { type: boolean }
        createdAt: { type: string, format: date-time }
    ExportedMessage:
      type: object
      required: [id, role, content, interrupted, createdAt, status, notice, parts]
      additionalProperties: false
      properties:
        id: { type: string, format: uuid }
        role: { type: string, enum: [user, assistant] }
        content: { type: string }
        interrupted: { type: boolean }
        createdAt: { type: string, format: date-time }
        status: {
          type: string,
          enum: [whole, stopped, cut, filtered, blocked, failed, waiting, unscanned],
        }
        notice: { type: [string, "null"] }
        parts: { type: array, items: { $ref: "#/components/schemas/Part" } }
    Part:
      type: object
      required: [kind]
      properties:
        kind:
          type: string
          enum:
            - text
            - reasoning
            - tool_call
            - tool_result
            - approval
            - decision
            - tool_refused
            - tools_unavailable
            - scan
            - file
            - file_unread
            - fallback
            - instructions
            - instructions_left_out
            - history_left_out
            - question_over_window
        text: { type: string }
        fileId: { type: string, format: uuid }
        cause: { enum: [no_room, no_images, deleted] }
        percentRead: { type: number }
      description: A file also has the name, type, size, textBytes and note of a File. An action also has the fields that its kind has in Activity
    File:
      type: object
      required: [id, name, type, size, textBytes, createdAt, expiresAt]
      additionalProperties: false
      properties:
        id: { type: string, format: uuid }
        name: { type: string }
        type: { type: string }
        size: { type: integer }
        textBytes: { type: integer }
        note: { type: string }
        createdAt: { type: string, format: date-time }
        expiresAt: { type: [string, "null"], format: date-time }
    Includes:
      type: object
      additionalProperties: false
      properties:
        reasoning: { type: boolean, default: false }
        tools: { type: boolean, default: false }
        fileNames: { type: boolean, default: false }
    CopySummary:
      type: object
      required: [title, messageCount, leftOut]
      properties:
        title: { type: string }
        messageCount: { type: integer }
        leftOut: { type: integer, description: "Messages that were blocked, unfinished or empty" }
    Share:
      allOf: [{ $ref: "#/components/schemas/CopySummary" }]
      required: [id, conversationId, includes, createdAt]
      properties:
        id: { type: string, format: uuid }
        conversationId: { type: string, format: uuid }
        includes: { $ref: "#/components/schemas/Includes" }
        createdAt: { type: string, format: date-time }
    OwnShare:
      allOf: [{ $ref: "#/components/schemas/Share" }]
      required: [token]
      properties: { token: { type: string, format: uuid } }
    SharedPage:
      allOf: [{ $ref: "#/components/schemas/CopySummary" }]
      required: [includes, createdAt, sharedBy, messages, next]
      properties:
        includes: { $ref: "#/components/schemas/Includes" }
        createdAt: { type: string, format: date-time }
        sharedBy:
          type: object
          required: [username, displayName]
          additionalProperties: false
          properties: { username: { type: string }, displayName: { type: string } }
        messages:
          type: array
          items:
            type: object
            required: [role, model, interrupted, parts, files]
            additionalProperties: false
            properties:
              role: { type: string, enum: [user, assistant] }
              model: { type: [string, "null"] }
              interrupted: { type: boolean }
              parts: { type: array, items: { $ref: "#/components/schemas/Part" } }
              files: { type: array, items: { type: [string, "null"] } }
        next: { type: [integer, "null"] }
    TreeMessage:
      type: object
      required: [id, parentId, role, model, status, notice, masked, parts, createdAt]
      properties:
        id: { type: string, format: uuid }
        parentId: { type: [string, "null"], format: uuid }
        role: { type: string, enum: [user, assistant] }
        model: { type: [string, "null"] }
        status:
          type: string
          enum: [writing, whole, stopped, cut, filtered, blocked, failed, waiting, unscanned]
        notice: { type: [string, "null"] }
        masked: { type: boolean }
        parts: { type: array, items: { $ref: "#/components/schemas/Part" } }
        createdAt: { type: string, format: date-time }
    BranchPage:
      type: object
      required: [conversation, messages, hasEarlier, nextId]
      additionalProperties: false
      properties:
        conversation: { $ref: "#/components/schemas/Conversation" }
        messages:
          type: array
          items:
            $ref: "#/components/schemas/TreeMessage"
            required: [versions]
            unevaluatedProperties: false
            properties:
              versions: { type: array, items: { type: string, format: uuid } }
        hasEarlier: { type: boolean }
        nextId: { type: [string, "null"], format: uuid }
    TreePage:
      type: object
      required: [conversation, owner, systemPrompt, skipped, messages, hasLater]
      additionalProperties: false
      properties:
        conversation: { $ref: "#/components/schemas/AdminDetail/properties/conversation" }
        owner: { $ref: "#/components/schemas/AdminDetail/properties/owner" }
        systemPrompt: { type: string }
        messages:
          type: array
          items:
            $ref: "#/components/schemas/TreeMessage"
            required: [version, active, promptTokens, completionTokens]
            unevaluatedProperties: false
            properties:
              version:
                description: Its place among the messages with the same parent, from 1 for the oldest.
                type: object
                required: [number, count]
                additionalProperties: false
                properties:
                  number: { type: integer }
                  count: { type: integer }
              active: { type: boolean }
              promptTokens: { type: [integer, "null"] }
              completionTokens: { type: [integer, "null"] }
        skipped: { type: integer }
        hasLater: { type: boolean }
    Hit:
      type: object
      required: [conversationId, title, messageId, role, snippet, createdAt]
      additionalProperties: false
      properties:
        conversationId: { type: string, format: uuid }
        title: { type: string }
        messageId: { type: string, format: uuid }
        role: { type: string, enum: [user, assistant] }
        snippet: { type: string }
        createdAt: { type: string, format: date-time }
    Activity:
      type: object
      required: [kind, promptId, messageId, createdAt]
      additionalProperties: false
      properties:
        kind:
          type: string
          enum: [tool_call, tool_result, approval, decision, tool_refused, tools_unavailable, scan]
        promptId: { type: string, format: uuid }
        messageId: { type: string, format: uuid }
        createdAt: { type: string, format: date-time }
        fileId: { type: string, format: uuid }
        callId: { type: string, format: uuid }
        tool: { type: string }
        server: { type: string }
        arguments: { type: string }
        revealsValue: { type: boolean }
        allow: { type: boolean }
        cause: { type: string, enum: [changed, withdrawn] }
        result: { type: string }
        failed: { type: boolean }
        durationMs: { type: integer }
        subject: { type: string, enum: [prompt, tool_call, tool_result, answer] }
        verdict: { type: string, enum: [allowed, masked, blocked, failed] }
        hidden: { type: array, items: { $ref: "#/components/schemas/HiddenValue" } }
        scanId: { type: string }
        reportId: { type: string }
        category: { type: string }
        source: { type: string, enum: [guard, scanner, custom] }
        causes: { type: array, items: { type: string } }
        text: { type: string }
        reason: { type: string }
    ServerNames:
      type: array
      maxItems: 64
      items: { type: string, pattern: "^[A-Za-z][\\w-]{0,31}$" }
    ToolChoice:
      type: object
      required: ["off"]
      additionalProperties: false
      properties: { "off": { $ref: "#/components/schemas/ServerNames" } }
    HiddenValue:
      type: object
      description: A value that the guard keeps from the model, with its place in UTF-16 units
      required: [kind, start, end]
      properties:
        kind: { type: string }
        start: { type: integer }
        end: { type: integer }
    AdminRow:
      type: object
      required:
        [
          id,
          title,
          model,
          createdAt,
          updatedAt,
          deletedAt,
          owner,
          messageCount,
          promptTokens,
          completionTokens,
        ]
      additionalProperties: false
      properties:
        id: { type: string, format: uuid }
        title: { type: string }
        model: { type: string }
        createdAt: { type: string, format: date-time }
        updatedAt: { type: string, format: date-time }
        deletedAt: { type: [string, "null"], format: date-time }
        owner:
          type: object
          required: [username, authProvider]
          additionalProperties: false
          properties: { username: { type: string }, authProvider: { type: string } }
        messageCount: { type: integer }
        promptTokens: { type: integer }
        completionTokens: { type: integer }
    AdminDetail:
      type: object
      required: [conversation, owner, messages]
      additionalProperties: false
      properties:
        conversation:
          type: object
          required: [id, title, model, createdAt, updatedAt, deletedAt]
          additionalProperties: false
          properties:
            id: { type: string, format: uuid }
            title: { type: string }
            model: { type: string }
            createdAt: { type: string, format: date-time }
            updatedAt: { type: string, format: date-time }
            deletedAt: { type: [string, "null"], format: date-time }
        owner:
          type: object
          required: [id, username, email, authProvider, isServiceAccount]
          additionalProperties: false
          properties:
            id: { type: string, format: uuid }
            username: { type: string }
            email: { type: string }
            authProvider: { type: string }
            isServiceAccount: { type: boolean }
        messages:
          type: array
          items:
            type: object
            required: [id, role, content, interrupted, createdAt, promptTokens, completionTokens]
            additionalProperties: false
            properties:
              id: { type: string, format: uuid }
              role: { type: string, enum: [system, user, assistant] }
              content: { type: string }
              interrupted: { type: boolean }
              createdAt: { type: string, format: date-time }
              promptTokens: { type: [integer, "null"] }
              completionTokens: { type: [integer, "null"] }
    RecordEntry:
      type: object
      required: [
        seq,
        createdAt,
        action,
        actorKind,
        actorId,
        actorName,
        address,
        requestId,
        personId,
        personName,
        targetId,
        details,
        hash,
      ]
      additionalProperties: false
      properties:
        seq: { type: integer }
        createdAt: { type: string, format: date-time }
        action: { type: string }
        actorKind: { enum: [login, key, stranger, operator, provider, server] }
        actorId: { type: [string, "null"] }
        actorName: { type: [string, "null"] }
        address: { type: [string, "null"] }
        requestId: { type: [string, "null"] }
        personId: { type: [string, "null"] }
        personName: { type: [string, "null"] }
        targetId: { type: [string, "null"] }
        details: { type: object }
        hash: { type: [string, "null"] }
    FindingVerdict: { enum: [blocked, masked, flagged, failed] }
    Finding:
      type: object
      required: [
        seq,
        createdAt,
        personId,
        personName,
        verdict,
        subject,
        source,
        causes,
        scanId,
        conversationId,
        messageId,
      ]
      additionalProperties: false
      properties:
        seq: { type: integer }
        createdAt: { type: string, format: date-time }
        personId: { type: [string, "null"] }
        personName: { type: [string, "null"] }
        verdict: { $ref: "#/components/schemas/FindingVerdict" }
        subject: { enum: [prompt, file, instructions, tool_call, tool_result, answer] }
        source: { enum: [guard, scanner, custom] }
        causes: { type: array, items: { type: string } }
        scanId: { type: [string, "null"] }
        conversationId: { type: [string, "null"] }
        messageId: { type: [string, "null"] }
    Read:
      type: object
      required: [reader, owner, conversationId, part, createdAt]
      additionalProperties: false
      properties:
        reader: { type: [string, "null"] }
        owner: { type: [string, "null"] }
        conversationId: { type: string, format: uuid }
        part: { type: string, enum: [messages, activity] }
        createdAt: { type: string, format: date-time }
    Usage:
      type: object
      required: [turns, promptTokens, completionTokens]
      additionalProperties: false
      properties:
        day: { type: string, format: date }
        userId: { type: [string, "null"], format: uuid }
        username: { type: [string, "null"] }
        authProvider: { type: [string, "null"] }
        model: { type: [string, "null"] }
        group: { type: [string, "null"] }
        cost: { type: number }
        turns: { type: integer }
        promptTokens: { type: integer }
        completionTokens: { type: integer }
