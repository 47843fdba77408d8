import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readError, readGrpcError } from '#shared/a2a/errors';
import { unwrap } from '#shared/a2a/payload';
import { readState } from '#shared/a2a/read';

const field = (number, ...content) => {
  const bytes = Buffer.concat(content.map((each) => Buffer.from(each)));
  return Buffer.concat([Buffer.of(number * 8 + 2, bytes.length), bytes]);
};
const ending = (name, details, trailer?) => ({
  timing: {},
  grpcStatus: { code: 9, name, details },
  trailers: trailer && [['grpc-status-details-bin', Buffer.from(trailer).toString('base64')]],
});

describe('an error has its reason', () => {
  it('from the ErrorInfo in a gRPC trailer, among other details', () => {
    const info = field(2, field(1, 'TASK_NOT_CANCELABLE'), field(2, 'a2a-protocol.org'));
    const status = Buffer.concat([
      Buffer.of(8, 9),
      field(3, field(1, 'type.googleapis.com/google.rpc.DebugInfo'), field(2, field(1, 'OTHER'))),
      field(3, field(1, 'type.googleapis.com/google.rpc.ErrorInfo'), info),
    ]);
    expect(readGrpcError(ending('FAILED_PRECONDITION', 'No', status))).toMatchObject({
      reason: 'TASK_NOT_CANCELABLE',
      info: { domain: 'a2a-protocol.org' },
    });
  });

  it('from the gRPC status, when the trailer is noise', () => {
    const property = fc.property(fc.uint8Array(), (noise) => {
      expect(readGrpcError(ending('NOT_FOUND', '', noise)).reason).toBe('TASK_NOT_FOUND');
    });
    fc.assert(property, { seed: 7 });
  });

  it.each([
    [{ message: 'Task x was specified but does not exist' }, 'TASK_NOT_FOUND'],
    [{ message: 'Task cannot be canceled' }, 'TASK_NOT_CANCELABLE'],
    [{ message: 'Push Notification is not supported' }, 'PUSH_NOTIFICATION_NOT_SUPPORTED'],
    [{ error: { code: '-32004', message: 'No' } }, 'UNSUPPORTED_OPERATION'],
    [{ error: { code: -32001, data: [{ reason: 'it has expired' }] } }, 'TASK_NOT_FOUND'],
    [{ message: 'The URL /v1/tasks/x was not found' }, undefined],
  ])('from %j', (body, reason) => {
    expect(readError(body, '0.3').reason).toBe(reason);
  });
});

it('an error says what failed validation', () => {
  const error = {
    code: -32602,
    message: 'Invalid',
    data: [{ loc: ['params', 'id'], msg: 'Field required' }],
  };
  expect(readError({ error }, '0.3').message).toBe('Invalid: params.id: Field required');
});

it('an error counts though an empty result is beside it', () => {
  const json = { jsonrpc: '2.0', result: {}, error: { code: -32603 } };
  expect(unwrap({ json, text: '' })).toEqual({ error: json });
});

it.each(['InputRequired', 'TaskState.input_required', 'TASK_STATE_INPUT_REQUIRED', 6])(
  'the state %j is read',
  (state) => {
    expect(readState(state)).toBe('input-required');
  },
);
