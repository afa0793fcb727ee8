openapi: 3.1.0
info:
  title: Frontdesk
  version: "1"
  description: Conversations, extraction and pipelines. A request body may be up to 1 MiB.
security: [{key: []}]
paths:
  /v1/conversations/{id}/messages:
    parameters: [{name: id, in: path, required: true, schema: {type: string, maxLength: 200}}]
    post:
      operationId: sendMessage
      summary: Say something, or press a button.
      description: >
        Give `text` or `press`. It answers once the turn and any write that it started have settled. The same
        `message_id` always gets the same replies, so a request may be repeated.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Incoming"}}}
      responses:
        "200": {$ref: "#/components/responses/Replies"}
        default: {$ref: "#/components/responses/Error"}
    get:
      operationId: collectReplies
      summary: Collect the replies that came later, such as staff's.
      parameters:
        - {name: user, in: query, required: true, schema: {type: string}}
        - {name: request_id, in: query, schema: {type: string}, description: Makes the request safe to repeat.}
      responses:
        "200": {$ref: "#/components/responses/Replies"}
        default: {$ref: "#/components/responses/Error"}
  /v1/links:
    post:
      operationId: createLink
      summary: Get a single-use token that links a chat user to an account.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/LinkWanted"}}}
      responses:
        "200":
          description: The token.
          content:
            application/json:
              schema:
                type: object
                required: [token, expires_at]
                properties: {token: {type: string}, expires_at: {type: string, format: date-time}}
        default: {$ref: "#/components/responses/Error"}
  /v1/extract:
    post:
      operationId: extract
      summary: Turn a text into a checked record.
      description: "`task` is NAME or NAME@VERSION; without it the text is classified. `date` is what \"today\" means."
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ExtractWanted"}}}
      responses:
        "200":
          description: The record is in `data`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Extraction"}}}
        "422":
          description: No record could be made. `error` says why.
          content: {application/json: {schema: {$ref: "#/components/schemas/Extraction"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/pipelines/{name}/runs:
    parameters: [{name: name, in: path, required: true, schema: {type: string}}]
    post:
      operationId: runPipeline
      summary: Run a pipeline, and wait for its result.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RunWanted"}}}
      responses:
        "200":
          description: The last step's output is in `data`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        "422":
          description: A step failed. The same request goes on from there, unless it says `fresh`.
          content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/openapi.json:
    get:
      operationId: describe
      summary: This document.
      responses: {"200": {description: OpenAPI 3.1.}}
  /.well-known/agent-card.json:
    get:
      operationId: agentCard
      summary: The A2A agent card, if the a2a extra is installed.
      responses: {"200": {description: As A2A 1.0 defines it.}}
  /a2a:
    post:
      operationId: a2a
      summary: A2A 1.0 over JSON-RPC, if the a2a extra is installed.
      requestBody: {required: true, content: {application/json: {schema: {type: object}}}}
      responses: {"200": {description: A JSON-RPC response.}}
  /healthz:
    get:
      operationId: health
      summary: The state of the database, the channels, the model and the backlog.
      security: []
      responses: {"200": {description: Working or degraded.}, "503": {description: Failing.}}
  /metrics:
    get:
      operationId: metrics
      summary: Metrics for Prometheus.
      security: []
      responses: {"200": {description: Prometheus text format.}}
components:
  securitySchemes:
    key: {type: http, scheme: bearer, description: The value of FRONTDESK_API_KEY.}
  responses:
    Replies:
      description: What the desk says, in order.
      content: {application/json: {schema: {$ref: "#/components/schemas/Replies"}}}
    Error:
      description: 400 for a faulty request, 401 without the key, 413 if too large. Repeat it after 429, 503 or 504.
      content: {application/json: {schema: {type: object, required: [error], properties: {error: {type: string}}}}}
  schemas:
    Replies:
      type: object
      required: [replies]
      properties:
        replies:
          type: array
          items:
            type: object
            required: [text, buttons]
            properties:
              text: {type: string}
              buttons:
                type: array
                items: {type: object, required: [id, label], properties: {id: {type: string}, label: {type: string}}}
    Extraction:
      type: object
      required: [task, schema_version, repairs]
      properties:
        task: {type: [string, "null"]}
        schema_version: {type: [integer, "null"]}
        repairs: {type: integer}
        data: {type: object, description: Fits the task's schema.}
        error: {type: string}
    Run:
      type: object
      required: [pipeline, steps, reused, sources, tokens]
      properties:
        pipeline: {type: string}
        steps: {type: object, description: The output of each step that finished.}
        reused: {type: array, items: {type: string}, description: What an earlier run had finished.}
        sources:
          type: array
          items: {type: object, properties: {id: {type: string}, title: {type: string}, url: {type: [string, "null"]}}}
        tokens: {type: integer}
        data: {type: [object, array]}
        error: {type: string}
